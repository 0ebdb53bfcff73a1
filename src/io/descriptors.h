#pragma once

// What the process as a whole owes to its descriptors.
namespace bucle::io {

// Call at the start. Opens any standard descriptor that is closed, so that no file takes its
// number, and raises the limit on their count to its ceiling.
void prepare_descriptors();

// Call before changing the mode of a descriptor that other programs may share. A standard one is
// put back by `restore_descriptors`, and also if SIGINT or SIGTERM ends the process.
void will_change_mode(int descriptor);
// Safe in a signal handler.
void restore_descriptors();

// For a tool's report: returns what was standard output, and puts standard error in its place.
int reserve_standard_output();

// The first SIGINT or SIGTERM that would end the process calls `handler` instead.
void catch_first_ending(void (*handler)(int signal));
// Restores the descriptors first. Safe in a signal handler.
void end_by_signal(int signal);

// Gives `signal` the effect that it has while the program is not listening for it.
void reset_signal(int signal);

}  // namespace bucle::io
