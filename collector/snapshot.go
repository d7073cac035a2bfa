package collector

import (
	"errors"
	"time"

	"github.com/redrain/redrain/config"
)

// snapshot is never changed once it is published.
type snapshot struct {
	number uint64
	// freshness is that of the oldest counts, and is stale if any are, or before the first read.
	freshness
	campaigns map[string]datedCounters
}

// freshness says when counts were read, and whether a later read has failed.
type freshness struct {
	asOf  time.Time
	stale bool
}

type datedCounters struct {
	Counters
	freshness
}

// freshnessOf takes "" for all campaigns.
func (s *snapshot) freshnessOf(campaign string) freshness {
	if counts, ok := s.campaigns[campaign]; ok {
		return counts.freshness
	}
	return s.freshness
}

// after returns the next snapshot, of the running campaigns, and what has failed. The reads come oldest first.
func (s *snapshot) after(running []*config.Revision, reads []*read, now time.Time) (next *snapshot, err error) {
	next = &snapshot{number: s.number + 1, freshness: freshness{asOf: now}, campaigns: make(map[string]datedCounters, len(running))}
	for _, revision := range running {
		id := revision.Campaign.ID
		counts, known := s.campaigns[id]
		if !known {
			counts.freshness = freshness{asOf: s.asOf, stale: true}
		}
		for _, r := range reads {
			if counters, ok := r.counters[id]; ok {
				counts = datedCounters{counters, freshness{asOf: r.began}}
			} else if _, asked := r.rounds[id]; asked {
				counts.stale = true
			}
		}
		next.campaigns[id], next.stale = counts, next.stale || counts.stale
		if counts.asOf.Before(next.asOf) {
			next.asOf = counts.asOf
		}
	}
	for _, r := range reads {
		err = errors.Join(err, r.err)
	}
	return next, err
}
