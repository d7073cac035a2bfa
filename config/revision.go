package config

import (
	"bytes"
	"maps"
	"slices"
	"time"

	"github.com/redrain/redrain/geo"
)

// Revision is a campaign with its pools fixed.
type Revision struct {
	Campaign *Campaign
	// Number counts a campaign's revisions from 1. [Store.Add] sets it.
	Number int64
	// Base is the revision that was published when this one was written, or 0.
	Base int64
	// Districts holds, by the id of each per-district task, the sorted districts
	// that get pools. A later import adds none, and so never raises the cost.
	Districts map[string][]string
	Author    string
	CreatedAt time.Time
}

// Covers reports whether all of the task's points in a district are live.
// The district of a point that has none is "".
func (r *Revision) Covers(task *Task, district string) bool {
	_, live := r.DistrictFor(task, geo.DistrictChain(district))
	return live
}

// DistrictFor reports whether the task is live on a point in these districts,
// and returns the smallest of them that the task lists or has pools for. With
// pools per district, the point draws from those of that one. A task that takes
// its whole set is live everywhere, by the district "".
func (r *Revision) DistrictFor(task *Task, districts geo.DistrictChain) (district string, live bool) {
	listed := task.Districts
	if task.PerDistrict {
		listed = r.Districts[task.ID]
	} else if len(listed) == 0 {
		return "", true
	}
	return smallestListed(districts, listed)
}

// smallestListed takes a sorted list.
func smallestListed(districts geo.DistrictChain, listed []string) (district string, found bool) {
	for id := range districts.All() {
		if _, found := slices.BinarySearch(listed, id); found {
			return id, true
		}
	}
	return "", false
}

// Pools returns how many pools each drop of the task has.
func (r *Revision) Pools(task *Task) int64 { return r.Campaign.pools(task, r.districtCount(task)) }

func (r *Revision) districtCount(task *Task) int { return len(r.Districts[task.ID]) }

// SameTerms reports whether both have the same campaign and the same pools,
// whatever their numbers, authors, times and the layout of their files.
func (r *Revision) SameTerms(other *Revision) bool {
	return other != nil && maps.EqualFunc(r.Districts, other.Districts, slices.Equal) &&
		bytes.Equal(r.Campaign.YAML(), other.Campaign.YAML())
}
