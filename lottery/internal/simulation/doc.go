// Package simulation plays a campaign with made-up players on a fast clock.
// Every win is decided by package rules, on state kept in memory. The same
// revision and options give the same report.
//
// Players who draw from the same pools under the same quotas stand in one line,
// whose draws come at random at the sum of their rates. Such a stream has no
// memory, so a line that is held back can skip to the next release, and one
// that is sold out to the next round, without changing who wins what.
package simulation
