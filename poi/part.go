package poi

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/redrain/redrain/cache"
	"github.com/redrain/redrain/poi/internal/atlas"
)

// Names and revisions carry the layout's version, so that a new layout keeps nothing old.
const (
	placesPrefix     = "places/"
	placesLayout     = placesPrefix + "v2/"
	sourcesSegment   = placesLayout + "sources"
	districtsSegment = placesLayout + "districts"
	baseSegment      = placesLayout + "base"
	deltaSegment     = placesLayout + "delta"
	setSegmentPrefix = placesLayout + "set/"

	sourcesSection = "sources"
)

// Part returns the builder's part "places", whose segments [OpenIndex] reads.
// A build costs what has changed: unchanged sets are kept, and small changes
// go into a small grid beside the large one. New districts rebuild everything.
func (s *Store) Part() cache.Part { return placesPart{s} }

type placesPart struct{ store *Store }

func (placesPart) Name() string { return "places" }

func (p placesPart) Revision(ctx context.Context) (string, error) {
	revision, err := p.store.revision(ctx)
	return placesRevision(revision), err
}

func placesRevision(revision int64) string { return fmt.Sprintf("v2:%d", revision) }

func (p placesPart) Build(ctx context.Context, build *cache.Build) (revision string, err error) {
	b := &placesBuild{store: p.store, build: build}
	if b.state, err = p.store.state(ctx); err != nil {
		return "", err
	}
	if err := b.readSources(); err != nil {
		return "", err
	}
	for _, step := range []func(context.Context) error{b.buildDistricts, b.buildSets, b.buildGrids} {
		if err := step(ctx); err != nil {
			return "", err
		}
	}
	revision = placesRevision(b.state.Revision)
	if b.mergeDue {
		revision += ", to be merged" // which differs from the store's, and so asks for another build
	}
	return revision, b.writeSources()
}

// placesBuild is one run of the part.
type placesBuild struct {
	store      *Store
	build      *cache.Build
	state      storeState
	last, next buildSources
	districts  *atlas.Districts
	tables     []*cache.Segment // in the order of state.Sets
	mergeDue   bool
}

// buildSources tells the next build what the segments were made from. It has a
// segment of its own, so that importing the same file again changes no other.
type buildSources struct {
	Revision          int64            `json:"revision"`
	DistrictsRevision int64            `json:"districts_revision"`
	DistrictsHash     string           `json:"districts_hash"`
	SetVersions       map[string]int64 `json:"set_versions"`
}

func (b *placesBuild) readSources() error {
	b.next = buildSources{Revision: b.state.Revision, SetVersions: map[string]int64{}}
	segment, ok := b.build.Previous(sourcesSegment)
	if !ok {
		b.last = buildSources{Revision: -1, DistrictsRevision: -1}
		return nil
	}
	return json.Unmarshal(segment.Section(sourcesSection), &b.last)
}

func (b *placesBuild) writeSources() error {
	_, err := b.create(sourcesSegment, func(out *cache.SegmentWriter) error {
		return json.NewEncoder(out.Section(sourcesSection)).Encode(b.next)
	})
	return err
}

func (b *placesBuild) create(name string, fill func(*cache.SegmentWriter) error) (*cache.Segment, error) {
	out, err := b.build.Create(name)
	if err != nil {
		return nil, err
	}
	if err := fill(out); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return out.Finish()
}

// keepOrCreate keeps the last build's segment if it is sound and its source unchanged.
func (b *placesBuild) keepOrCreate(name string, unchanged bool, fill func(*cache.SegmentWriter) error) (*cache.Segment, error) {
	if unchanged {
		if segment, ok := b.build.Previous(name); ok {
			return segment, b.build.Keep(name)
		}
	}
	return b.create(name, fill)
}
