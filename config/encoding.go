package config

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"
)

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

// check holds what Covers and Pools rely on.
func (r *Revision) check() error {
	for i := range r.Campaign.Tasks {
		task := &r.Campaign.Tasks[i]
		if districts := r.Districts[task.ID]; task.PerDistrict != (len(districts) > 0) || !slices.IsSorted(districts) {
			return fmt.Errorf("the districts of task %s do not fit it; resolve the campaign again", task.ID)
		}
	}
	var faults report
	if r.Campaign.checkTotals(&faults, r.districtCount); faults.count > 0 {
		return faults.problems()
	}
	return nil
}
