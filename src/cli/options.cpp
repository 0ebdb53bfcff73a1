#include "cli/options.h"

namespace bucle::cli {
namespace {

using enum Option::Owner;

// clang-format off
constexpr Option kOptions[] = {
    {kBucle, "--help", "-h", "", "", "show this text"},
    {kBucle, "--version", "-v", "", "", "print the Node version that bucle follows"},
    {kBucle, "--host", "", "NAME", "", "node, browser or electron; .html files choose browser"},
    {kBucle, "--clock", "", "KIND", "run trace doctor test", "real, or virtual to skip waiting"},
    {kBucle, "--for", "", "TIME", "", "stop after this much of the program's time, such as 3s"},

    {kBucle, "--input", "", "FILE", "run trace doctor explore replay", "a page's user input"},
    {kBucle, "--click", "", "SELECTOR", "run trace doctor explore replay", "click this element once the page has loaded"},
    {kBucle, "--frame-rate", "", "HZ", "run trace doctor explore replay", "a page's frames a second (60)"},

    {kBucle, "--json", "", "", "trace doctor explore", "print one JSON report and nothing else"},
    {kBucle, "--html", "", "OUT", "trace", "write a page that steps through the trace"},
    {kBucle, "--perfetto", "", "OUT", "trace", "write Chrome's trace-event format"},
    {kBucle, "--calls", "", "", "trace", "add the call stack's pushes and pops"},
    {kBucle, "--replay", "", "TOKEN", "trace", "trace one explored order"},

    {kBucle, "--explore", "", "", "test", "search each test file for races"},
    {kBucle, "--runs", "", "N", "explore test", "the most runs to try (1000)"},
    {kBucle, "--seed", "", "N", "explore test", "fixes the epoch, ports and random numbers (1)"},
    {kBucle, "--jobs", "", "N", "explore test", "runs at a time (one for each core)"},
    {kBucle, "--shard", "", "I/N", "explore test", "do part I of a search divided into N"},
    {kBucle, "--latency", "", "TIME", "explore test", "how long an operation may be held back (100ms)"},
    {kBucle, "--allow-outside", "", "", "explore test replay trace", "permit writes and connections outside the run"},

    {kBucle, "--test", "", "", "test", ""},
    {kNode, "--test-name-pattern", "", "REGEXP", "", "run only the tests with such a name"},
    {kNode, "--test-skip-pattern", "", "REGEXP", "", "leave out the tests with such a name"},
    {kNode, "--test-only", "", "", "", "run only the tests marked only"},
    {kNode, "--test-reporter", "", "NAME", "", "spec, tap, junit, dot or a module (spec)"},
    {kNode, "--test-reporter-destination", "", "FILE", "", "one for each reporter (stdout)"},
    {kNode, "--test-timeout", "", "MS", "", "fail a test that takes longer"},
    {kNode, "--test-force-exit", "", "", "", ""},
    {kNode, "--test-update-snapshots", "", "", "", ""},
    {kBucle, "--test-concurrency", "", "N", "test", "files at a time (one for each core)"},
    {kBucle, "--test-shard", "", "I/N", "test", "run part I of the files, divided into N"},

    {kNode, "--eval", "-e", "CODE", "", "run this code"},
    {kNode, "--print", "-p", "CODE", "", "run this code and print its value"},
    {kNode, "--require", "-r", "MODULE", "", "load a CommonJS module first"},
    {kNode, "--import", "", "MODULE", "", "load an ES module first"},
    {kNode, "--env-file", "", "FILE", "", "add the variables of a .env file"},
    {kNode, "--env-file-if-exists", "", "FILE", "", ""},
    {kNode, "--input-type", "", "TYPE", "", ""},
    {kNode, "--conditions", "-C", "NAME", "", ""},
    {kNode, "--enable-source-maps", "", "", "", "map stack traces to their sources"},
    {kNode, "--preserve-symlinks", "", "", "", ""},
    {kNode, "--preserve-symlinks-main", "", "", "", ""},
    {kNode, "--experimental-strip-types", "", "", "", ""},

    {kNode, "--unhandled-rejections", "", "MODE", "", "throw, strict, warn, warn-with-error-code or none"},
    {kNode, "--no-warnings", "", "", "", ""},
    {kNode, "--trace-warnings", "", "", "", ""},
    {kNode, "--disable-warning", "", "CODE", "", ""},
    {kNode, "--no-deprecation", "", "", "", ""},
    {kNode, "--throw-deprecation", "", "", "", ""},
    {kNode, "--trace-deprecation", "", "", "", ""},
    {kNode, "--pending-deprecation", "", "", "", ""},
    {kNode, "--no-experimental-webstorage", "", "", "", ""},

    {kNode, "--cpu-prof", "", "", "", "write a CPU profile when the program ends"},
    {kNode, "--cpu-prof-dir", "", "FOLDER", "", ""},
    {kNode, "--cpu-prof-name", "", "FILE", "", ""},
    {kNode, "--cpu-prof-interval", "", "MICROSECONDS", "", ""},

    {kNode, "--dns-result-order", "", "ORDER", "", ""},
    {kNode, "--no-network-family-autoselection", "", "", "", ""},
    {kNode, "--network-family-autoselection-attempt-timeout", "", "MS", "", ""},
    {kNode, "--max-http-header-size", "", "BYTES", "", ""},
    {kNode, "--insecure-http-parser", "", "", "", ""},
    {kNode, "--use-env-proxy", "", "", "", ""},
    {kNode, "--use-system-ca", "", "", "", ""},
    {kNode, "--use-openssl-ca", "", "", "", ""},
    {kNode, "--tls-cipher-list", "", "LIST", "", ""},
    {kNode, "--tls-min-v1.0", "", "", "", ""},
    {kNode, "--tls-min-v1.1", "", "", "", ""},
    {kNode, "--tls-min-v1.2", "", "", "", ""},
    {kNode, "--tls-min-v1.3", "", "", "", ""},
    {kNode, "--tls-max-v1.2", "", "", "", ""},
    {kNode, "--tls-max-v1.3", "", "", "", ""},

    {kV8, "--expose-gc", "", "", "", "define gc()"},
    {kV8, "--stack-size", "", "KB", "", "the size of JavaScript's stack"},
    {kV8, "--max-old-space-size", "", "MB", "", "the limit of the heap's old generation"},
    {kV8, "--max-semi-space-size", "", "MB", "", ""},
    {kV8, "--stack-trace-limit", "", "N", "", ""},
    {kV8, "--perf-basic-prof", "", "", "", ""},
};
// clang-format on

}  // namespace

std::span<const Option> options() { return kOptions; }

}  // namespace bucle::cli
