// Package collector knows what is left, without asking the ledger for it.
//
// A [Collector] keeps one snapshot of the counters and refreshes it every
// second, so the ledger's load does not grow with the number of requests. A
// [Board] joins that snapshot with one generation's campaigns and places: it
// says which tasks are live, and encodes each district's answer at most once.
// When the ledger is away, the last counts are served and marked stale.
//
// These counts only inform the map. They never grant a prize.
package collector
