package cache_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"maps"
	"os"
	"slices"

	"github.com/redrain/redrain/cache"
)

// shops is a part that never changes. A real one would ask its database for the revision.
type shops map[string]string

func (shops) Name() string                             { return "shops" }
func (shops) Revision(context.Context) (string, error) { return "1", nil }

func (s shops) Build(ctx context.Context, build *cache.Build) (string, error) {
	segment, err := build.Create("names")
	if err != nil {
		return "", err
	}
	table := cache.NewTableWriter(segment)
	for _, id := range slices.Sorted(maps.Keys(s)) {
		if _, err := table.Add([]byte(id), []byte(s[id])); err != nil {
			return "", err
		}
	}
	if _, err := segment.Finish(); err != nil {
		return "", err
	}
	return s.Revision(ctx)
}

func loadNames(g *cache.Generation, _ *cache.Table) (*cache.Table, error) {
	segment, ok := g.Segment("names")
	if !ok {
		return nil, errors.New("the names are missing")
	}
	return cache.OpenTable(segment)
}

func Example() {
	check := func(err error) {
		if err != nil {
			log.Panic(err)
		}
	}
	dir, err := os.MkdirTemp("", "segments")
	check(err)
	defer func() { check(os.RemoveAll(dir)) }()

	names, err := cache.Open(cache.Options[*cache.Table]{
		Dir: dir, Parts: []cache.Part{shops{"s1": "Corner bakery", "s2": "Station kiosk"}}, Load: loadNames,
	})
	check(err)
	defer func() { check(names.Close()) }()
	check(names.Refresh(context.Background())) // a server calls Run instead, which keeps building

	if lease, ok := names.Acquire(); ok {
		defer lease.Release()
		name, _ := lease.View().Get("s2") // these bytes are the file's, until the release
		fmt.Printf("%s\n", name)
	}
	// Output: Station kiosk
}
