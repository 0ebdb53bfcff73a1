#include "cli/commands.h"

int main(int argc, char** argv) { bucle::cli::run({argv, argv + argc}); }
