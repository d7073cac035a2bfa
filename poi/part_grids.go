package poi

import (
	"context"
	"errors"
	"slices"

	"github.com/redrain/redrain/cache"
	"github.com/redrain/redrain/poi/internal/grid"
	"github.com/redrain/redrain/poi/internal/settable"
)

var errNewerImport = errors.New("a newer import goes first")

// buildGrids puts every set into either the base or the delta. A change goes
// live in the delta first, and is merged by a later build that has nothing else to do.
func (b *placesBuild) buildGrids(ctx context.Context) error {
	sets := make([]grid.Member, len(b.tables))
	for i, set := range b.state.Sets {
		sets[i] = grid.Member{Set: set.ID, Table: b.tables[i].Hash(), Points: set.Points}
	}
	base, err := b.lastMembers(baseSegment)
	if err != nil {
		return err
	}
	plan := grid.NewPlan(base, sets)
	if plan.MergeNow() {
		return b.createGrid(ctx, baseSegment, sets, ctx.Err)
	}
	if plan.MergeSoon() && b.last.Revision == b.state.Revision {
		err := b.createGrid(ctx, baseSegment, sets, func() error { return b.yieldToImports(ctx) })
		if !errors.Is(err, errNewerImport) {
			return err
		}
	}
	b.mergeDue = plan.MergeSoon()
	if err := b.build.Keep(baseSegment); err != nil {
		return err
	}
	return b.buildDelta(ctx, plan.Delta)
}

func (b *placesBuild) buildDelta(ctx context.Context, sets []grid.Member) error {
	last, err := b.lastMembers(deltaSegment)
	switch {
	case err != nil || len(sets) == 0:
		return err
	case slices.Equal(last, sets):
		return b.build.Keep(deltaSegment)
	}
	return b.createGrid(ctx, deltaSegment, sets, ctx.Err)
}

func (b *placesBuild) lastMembers(name string) ([]grid.Member, error) {
	segment, ok := b.build.Previous(name)
	if !ok {
		return nil, nil
	}
	last, err := grid.Open(segment)
	if err != nil {
		return nil, err
	}
	return last.Members, nil
}

// yieldToImports ends a merge that would keep a newer import waiting.
func (b *placesBuild) yieldToImports(ctx context.Context) error {
	revision, err := b.store.revision(ctx)
	if err == nil && revision != b.state.Revision {
		return errNewerImport
	}
	return err
}

// createGrid calls proceed now and then while it sorts, which is the longer
// part of the work. An error from there leaves the build untouched.
func (b *placesBuild) createGrid(ctx context.Context, name string, sets []grid.Member, proceed func() error) (err error) {
	builder := grid.NewBuilder(b.build.ScratchDir(), proceed)
	defer func() { err = errors.Join(err, builder.Close()) }()
	segments := make(map[string]*cache.Segment, len(b.tables))
	for _, segment := range b.tables {
		segments[segment.Hash()] = segment
	}
	for _, set := range sets {
		table, err := settable.Open(segments[set.Table])
		if err != nil {
			return err
		}
		if err := builder.Add(set, table); err != nil {
			return err
		}
	}
	_, err = b.create(name, func(out *cache.SegmentWriter) error { return builder.Write(ctx, out) })
	return err
}
