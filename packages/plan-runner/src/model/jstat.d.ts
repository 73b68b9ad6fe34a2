declare module 'jstat' {
  const jStat: {
    studentt: { inv(probability: number, degreesOfFreedom: number): number };
    mean(values: number[]): number;
    variance(values: number[], isSample: boolean): number;
  };
  export default jStat;
}
