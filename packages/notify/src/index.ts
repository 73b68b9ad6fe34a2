export {
  endingNotification,
  type Notification,
  notificationsFor,
  statusNotification,
  verdictNotification,
} from './notification.js';
export { createNotifier, type Notifier, type NotifierOptions } from './notifier.js';
