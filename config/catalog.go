package config

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"github.com/redrain/redrain/cache"
)

// Catalog holds the published revision of every campaign. It lives on the heap,
// so it may outlive the generation that it came from.
type Catalog struct {
	byID   map[string]*Revision
	sorted []*Revision

	segmentHash string
	byDigest    map[[sha256.Size]byte]*Revision
}

// NewCatalog returns a catalog of the revisions. Of two for one campaign, the last counts.
func NewCatalog(revisions ...*Revision) *Catalog {
	c := &Catalog{byID: make(map[string]*Revision, len(revisions))}
	for _, r := range revisions {
		c.byID[r.Campaign.ID] = r
	}
	for _, id := range slices.Sorted(maps.Keys(c.byID)) {
		c.sorted = append(c.sorted, c.byID[id])
	}
	return c
}

// OpenCatalog decodes the segment that [Store.Part] built. It returns previous,
// which may be nil, when nothing changed, and else shares its unchanged revisions.
func OpenCatalog(g *cache.Generation, previous *Catalog) (*Catalog, error) {
	segment, ok := g.Segment(catalogSegment)
	if !ok {
		return nil, fmt.Errorf("generation %d has no segment %s", g.Number(), catalogSegment)
	}
	if previous == nil {
		previous = &Catalog{}
	}
	if previous.segmentHash == segment.Hash() {
		return previous, nil
	}
	byDigest, err := previous.decodeChanged(segment.Section(catalogSection))
	if err != nil {
		return nil, fmt.Errorf("open the catalog: %w", err)
	}
	c := NewCatalog(slices.Collect(maps.Values(byDigest))...)
	c.segmentHash, c.byDigest = segment.Hash(), byDigest
	return c, nil
}

func (c *Catalog) decodeChanged(lines []byte) (byDigest map[[sha256.Size]byte]*Revision, err error) {
	byDigest = map[[sha256.Size]byte]*Revision{}
	for line := range bytes.Lines(lines) {
		digest := sha256.Sum256(line)
		r, known := c.byDigest[digest]
		if !known {
			if r, err = DecodeRevision(line); err != nil {
				return nil, err
			}
		}
		byDigest[digest] = r
	}
	return byDigest, nil
}

// Campaign returns the published revision of a campaign.
func (c *Catalog) Campaign(id string) (*Revision, bool) {
	r, ok := c.byID[id]
	return r, ok
}

// All returns the revisions, sorted by campaign id. Callers must not change the slice.
func (c *Catalog) All() []*Revision { return c.sorted }
