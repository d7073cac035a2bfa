package node

import (
	"context"
	"encoding/binary"
	"fmt"
	"sync/atomic"

	"github.com/redrain/redrain/cache"
	"github.com/redrain/redrain/internal/app/api"
)

const (
	catalogPart  = "catalog"
	placesPart   = "places"
	epochSection = "epoch"
)

func (c *connection) parts() []cache.Part {
	return []cache.Part{
		&storePart{name: catalogPart, connection: c, of: func(s *Stores) cache.Part { return s.Campaigns.Part(s.Ledger.Published) }},
		&storePart{name: placesPart, connection: c, of: func(s *Stores) cache.Part { return s.Places.Part() }},
	}
}

// storePart stands in for a store's part, which exists only once the store is
// open, and stamps its segments with the epoch in which they were built.
type storePart struct {
	name       string
	connection *connection
	of         func(*Stores) cache.Part
	part       atomic.Pointer[cache.Part]
}

func (p *storePart) get(ctx context.Context) (part cache.Part, epoch int64, err error) {
	stores, err := p.connection.get()
	if err != nil {
		return nil, 0, err
	}
	if p.part.Load() == nil {
		p.part.CompareAndSwap(nil, new(p.of(stores)))
	}
	epoch, err = stores.Ledger.Epoch(ctx)
	return *p.part.Load(), epoch, err
}

func (p *storePart) Name() string { return p.name }

func (p *storePart) Revision(ctx context.Context) (string, error) {
	part, epoch, err := p.get(ctx)
	if err != nil {
		return "", err
	}
	revision, err := part.Revision(ctx)
	return fmt.Sprint(epoch, "/", revision), err
}

func (p *storePart) Build(ctx context.Context, build *cache.Build) (string, error) {
	part, epoch, err := p.get(ctx)
	if err != nil {
		return "", err
	}
	revision, err := part.Build(ctx, build)
	if err != nil {
		return "", err
	}
	stamp, err := build.Create("epoch/" + p.name)
	if err != nil {
		return "", err
	}
	if err := binary.Write(stamp.Section(epochSection), binary.LittleEndian, epoch); err != nil {
		return "", err
	}
	_, err = stamp.Finish()
	return fmt.Sprint(epoch, "/", revision), err
}

// versionOf counts a generation to a new epoch only when both parts were built
// in it, or followers would take the old part's count for the new epoch's.
func versionOf(g *cache.Generation, view *api.View) cache.Version {
	var published int64
	for _, revision := range view.Catalog.All() {
		published += revision.Number
	}
	return cache.Version{Epoch: min(epochOf(g, catalogPart), epochOf(g, placesPart)), Counters: []int64{published, view.Places.Revision()}}
}

func epochOf(g *cache.Generation, part string) int64 {
	if stamp, ok := g.Segment("epoch/" + part); ok && len(stamp.Section(epochSection)) == 8 {
		return int64(binary.LittleEndian.Uint64(stamp.Section(epochSection)))
	}
	return 0
}
