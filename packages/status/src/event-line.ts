/** An event in words. */
export interface EventLine {
  tone: 'heading' | 'good' | 'bad' | 'warning' | 'plain' | 'chatter';
  /** One line, safe to print. */
  text: string;
  /** More lines, for those who want them. */
  detail?: string;
}
