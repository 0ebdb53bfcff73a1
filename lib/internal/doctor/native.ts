// src/doctor/patient.h explains each of these.
export const native = binding<{
  setLoading(loading: boolean): void;
  nameBlockingCall(api: string, twin: string): number;
  enterBlockingCall(call: number): boolean;
  leaveBlockingCall(): void;
  takeSample(): void;
  noteQueuer(): void;
  announceTick(): number;
  enterTick(cause: number): void;
  announceImmediate(): number;
  beginImmediate(cause: number): void;
  timeWithoutCpu(): number;
  noteOverlap(period: number, timeWithoutCpu: number): void;
}>('doctor');
