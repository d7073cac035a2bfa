package config

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"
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
	// Places holds, by the id of each per-POI task, the sorted POIs that get pools.
	Places map[string][]string
	// Points holds, by the id of each task that is weighted by points, each district's number of them.
	Points map[string]map[string]int64
}

// SameTerms reports whether both have the same campaign and the same pools,
// whatever their numbers, authors, times and the layout of their files.
func (r *Revision) SameTerms(other *Revision) bool {
	return other != nil && maps.EqualFunc(r.Districts, other.Districts, slices.Equal) &&
		maps.EqualFunc(r.Places, other.Places, slices.Equal) && maps.EqualFunc(r.Points, other.Points, maps.Equal) &&
		bytes.Equal(r.Campaign.YAML(), other.Campaign.YAML())
}

const encodingVersion = 1

// encodedRevision holds the campaign as its file, so that there is one format
// to keep stable and one set of checks.
type encodedRevision struct {
	Version   int                         `json:"version"`
	Number    int64                       `json:"number"`
	Base      int64                       `json:"base"`
	Author    string                      `json:"author"`
	CreatedAt string                      `json:"created_at"`
	Districts map[string][]string         `json:"districts,omitempty"`
	Places    map[string][]string         `json:"places,omitempty"`
	Points    map[string]map[string]int64 `json:"points,omitempty"`
	Campaign  string                      `json:"campaign"`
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
		Places:    r.Places,
		Points:    r.Points,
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
	r = &Revision{Number: e.Number, Base: e.Base, Author: e.Author, Districts: map[string][]string{}, Places: e.Places, Points: e.Points}
	maps.Copy(r.Districts, e.Districts)
	if r.CreatedAt, err = time.Parse(time.RFC3339Nano, e.CreatedAt); err != nil {
		return nil, err
	}
	if r.Campaign, err = Parse([]byte(e.Campaign)); err != nil {
		return nil, err
	}
	return r, r.check()
}

// check verifies that each task has its sorted areas and weights, and that the totals fit.
func (r *Revision) check() error {
	for i := range r.Campaign.Tasks {
		task := &r.Campaign.Tasks[i]
		if districts := r.Districts[task.ID]; task.PerDistrict != (len(districts) > 0) || !slices.IsSorted(districts) {
			return fmt.Errorf("the districts of task %s do not fit it; resolve the campaign again", task.ID)
		}
		if places := r.Places[task.ID]; task.PerPOI != (len(places) > 0) || !slices.IsSorted(places) || task.WeighByPoints != (r.Points[task.ID] != nil) {
			return fmt.Errorf("the places of task %s do not fit it; resolve the campaign again", task.ID)
		}
	}
	var totals report
	if r.Campaign.checkTotals(&totals, r.size); totals.count > 0 {
		return totals.sorted()
	}
	return nil
}
