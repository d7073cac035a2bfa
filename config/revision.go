package config

import (
	"bytes"
	"encoding/json"
	"fmt"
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

// Pool names the stock of one drop within its campaign. Round is 0 unless the
// task is per round, and District is empty unless it is per district.
type Pool struct {
	Round    int64  `db:"round,key"`
	Task     string `db:"task,key"`
	District string `db:"district,key"`
	Prize    string `db:"prize,key"`
}

// Pool returns the pool from which a prize is drawn in a round and a district.
func (t *Task) Pool(prize string, round Round, district string) Pool {
	pool := Pool{Task: t.ID, Prize: prize}
	if t.PerRound {
		pool.Round = round.Key
	}
	if t.PerDistrict {
		pool.District = district
	}
	return pool
}

// Covers reports whether all of the task's points in a district are live.
// The district of a point that has none is "".
func (r *Revision) Covers(task *Task, district string) bool {
	_, live := r.DistrictFor(task, geo.DistrictChain(district))
	return live
}

// DistrictFor reports whether the task is live on a point in these districts,
// and returns the smallest of them that the task lists or has pools for. With
// pools per district, the point draws from that district's. A task that takes
// its whole set is live everywhere, and its district is "".
func (r *Revision) DistrictFor(task *Task, districts geo.DistrictChain) (district string, live bool) {
	listed := task.Districts
	if task.PerDistrict {
		listed = r.Districts[task.ID]
	} else if len(listed) == 0 {
		return "", true
	}
	return smallestListed(districts, listed)
}

// smallestListed needs listed to be sorted.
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

func (c *Campaign) pools(task *Task, districts int) int64 {
	pools := int64(1)
	if task.PerDistrict {
		pools *= int64(districts)
	}
	if task.PerRound {
		pools *= int64(len(c.scheduleOf(task)))
	}
	return pools
}

// HasPool reports whether a pool, perhaps of an earlier revision, exists in this one.
func (r *Revision) HasPool(pool Pool) bool {
	task, ok := r.Campaign.Task(pool.Task)
	if !ok {
		return false
	}
	if _, ok := task.Drop(pool.Prize); !ok || task.PerDistrict && !r.Covers(task, pool.District) {
		return false
	}
	if pool.Round == 0 {
		return true
	}
	// Not OpenRound: a round that the task's start clips opens later than its key.
	round, ok := r.Campaign.NextRound(task, time.Unix(pool.Round-1, 0))
	return ok && round.Key == pool.Round
}

// SameTerms reports whether both have the same campaign and the same pools,
// whatever their numbers, authors, times and the layout of their files.
func (r *Revision) SameTerms(other *Revision) bool {
	return other != nil && maps.EqualFunc(r.Districts, other.Districts, slices.Equal) &&
		bytes.Equal(r.Campaign.YAML(), other.Campaign.YAML())
}

const encodingVersion = 1

// encodedRevision holds the campaign as its file, so that there is one format
// to keep stable and one set of checks.
type encodedRevision struct {
	Version   int                 `json:"version"`
	Number    int64               `json:"number"`
	Base      int64               `json:"base"`
	Author    string              `json:"author"`
	CreatedAt string              `json:"created_at"`
	Districts map[string][]string `json:"districts,omitempty"`
	Campaign  string              `json:"campaign"`
}

// Encode returns the revision as versioned JSON. Equal revisions give equal bytes.
func (r *Revision) Encode() []byte {
	data, err := json.Marshal(encodedRevision{
		Version:   encodingVersion,
		Number:    r.Number,
		Base:      r.Base,
		Author:    r.Author,
		CreatedAt: r.CreatedAt.UTC().Format(time.RFC3339Nano),
		Districts: r.Districts,
		Campaign:  string(r.Campaign.YAML()),
	})
	if err != nil {
		panic(err) // strings and integers always encode
	}
	return data
}

// DecodeRevision reads and checks what [Revision.Encode] wrote. It keeps no part of data.
func DecodeRevision(data []byte) (*Revision, error) {
	var e encodedRevision
	if err := json.Unmarshal(data, &e); err != nil {
		return nil, fmt.Errorf("decode a revision: %w", err)
	}
	r, err := e.decode()
	if err != nil {
		return nil, fmt.Errorf("decode revision %d: %w", e.Number, err)
	}
	return r, nil
}

func (e encodedRevision) decode() (r *Revision, err error) {
	if e.Version != encodingVersion {
		return nil, fmt.Errorf("its format is version %d and this redrain reads version %d; run the release that wrote it, or a later one", e.Version, encodingVersion)
	}
	r = &Revision{Number: e.Number, Base: e.Base, Author: e.Author, Districts: map[string][]string{}}
	maps.Copy(r.Districts, e.Districts)
	if r.CreatedAt, err = time.Parse(time.RFC3339Nano, e.CreatedAt); err != nil {
		return nil, err
	}
	if r.Campaign, err = Parse([]byte(e.Campaign)); err != nil {
		return nil, err
	}
	return r, r.check()
}

// check verifies what Covers and Pools rely on.
func (r *Revision) check() error {
	for i := range r.Campaign.Tasks {
		task := &r.Campaign.Tasks[i]
		if districts := r.Districts[task.ID]; task.PerDistrict != (len(districts) > 0) || !slices.IsSorted(districts) {
			return fmt.Errorf("the districts of task %s do not fit it; resolve the campaign again", task.ID)
		}
	}
	var totals report
	if r.Campaign.checkTotals(&totals, r.districtCount); totals.count > 0 {
		return totals.sorted()
	}
	return nil
}
