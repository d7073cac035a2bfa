package config

import (
	"bytes"
	"context"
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

// Campaign returns the published revision of a campaign.
func (c *Catalog) Campaign(id string) (*Revision, bool) {
	r, ok := c.byID[id]
	return r, ok
}

// All returns the revisions, sorted by campaign id. Callers must not change the slice.
func (c *Catalog) All() []*Revision { return c.sorted }

// The catalog's segment has one section: an encoded revision on each line,
// sorted by campaign. A new layout takes a new segment name.
const (
	catalogSegment = "catalog-v1"
	catalogSection = "revisions"
)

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

// Part returns the part of a cache that builds the catalog's segment.
// published gives the number of each campaign's published revision.
func (s *Store) Part(published func(ctx context.Context) (map[string]int64, error)) cache.Part {
	return &catalogPart{store: s, published: published, lines: map[string]catalogLine{}}
}

// catalogPart digests the published revisions' content, not just their numbers:
// a database that was replaced while the node was down can reuse a number.
// It reads a revision when it first sees its number, and later builds copy it from the last.
type catalogPart struct {
	store     *Store
	published func(context.Context) (map[string]int64, error)

	lines map[string]catalogLine // by campaign

	numbers map[string]int64 // those last digested
	digest  string
}

type catalogLine struct {
	number int64
	digest [sha256.Size]byte
}

func (p *catalogPart) Name() string { return "catalog" }

func (p *catalogPart) Revision(ctx context.Context) (string, error) {
	numbers, err := p.published(ctx)
	if err != nil {
		return "", err
	}
	if p.digest == "" || !maps.Equal(numbers, p.numbers) {
		unseen := maps.Clone(numbers)
		maps.DeleteFunc(unseen, func(id string, number int64) bool { return p.lines[id].number == number })
		if err := p.read(ctx, unseen, func(string, []byte) {}); err != nil {
			return "", err
		}
		p.digestLines(numbers)
	}
	return p.digest, nil
}

func (p *catalogPart) Build(ctx context.Context, build *cache.Build) (string, error) {
	numbers, err := p.published(ctx)
	if err != nil {
		return "", err
	}
	lines, missing := p.reuse(build, numbers)
	if err := p.read(ctx, missing, func(id string, line []byte) { lines[id] = line }); err != nil {
		return "", err
	}
	segment, err := build.Create(catalogSegment)
	if err != nil {
		return "", err
	}
	section := segment.Section(catalogSection)
	for _, id := range slices.Sorted(maps.Keys(lines)) {
		if _, err := section.Write(lines[id]); err != nil {
			return "", err
		}
	}
	if _, err := segment.Finish(); err != nil {
		return "", err
	}
	p.digestLines(numbers)
	return p.digest, nil
}

// reuse returns the lines that the last build has, by campaign, and the revisions that it lacks.
func (p *catalogPart) reuse(build *cache.Build, numbers map[string]int64) (lines map[string][]byte, missing map[string]int64) {
	built := map[[sha256.Size]byte][]byte{}
	if previous, ok := build.Previous(catalogSegment); ok {
		for line := range bytes.Lines(previous.Section(catalogSection)) {
			built[sha256.Sum256(line)] = line
		}
	}
	lines, missing = map[string][]byte{}, map[string]int64{}
	for id, number := range numbers {
		if known := p.lines[id]; known.number == number && built[known.digest] != nil {
			lines[id] = built[known.digest]
		} else {
			missing[id] = number
		}
	}
	return lines, missing
}

// read remembers each line even if it then fails, so that polls which time out still make progress.
func (p *catalogPart) read(ctx context.Context, numbers map[string]int64, visit func(campaign string, line []byte)) error {
	missing, err := p.store.eachEncoded(ctx, numbers, func(row revisionRow) {
		row.Encoded = append(row.Encoded, '\n')
		p.lines[row.Campaign] = catalogLine{row.Number, sha256.Sum256(row.Encoded)}
		visit(row.Campaign, row.Encoded)
	})
	if len(missing) > 0 {
		return cannotRead(missing[0], numbers[missing[0]], ErrNotFound)
	}
	return err
}

func (p *catalogPart) digestLines(numbers map[string]int64) {
	var digests []byte
	for _, id := range slices.Sorted(maps.Keys(numbers)) {
		line := p.lines[id]
		digests = append(digests, line.digest[:]...)
	}
	p.numbers, p.digest = maps.Clone(numbers), fmt.Sprintf("%s:%x", catalogSegment, sha256.Sum256(digests))
}
