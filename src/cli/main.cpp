#include <cli/program.h>

#include <vector>

// NOLINTNEXTLINE(bugprone-exception-escape): it reports all that commands throw.
int main(int count, char** words) { return glimt::cli::run_program(std::vector<std::string>(words, words + count)); }
