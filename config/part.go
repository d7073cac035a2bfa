package config

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"github.com/redrain/redrain/cache"
)

// The catalog's segment has one section: an encoded revision on each line,
// sorted by campaign. A new layout takes a new segment name.
const (
	catalogSegment = "catalog-v1"
	catalogSection = "revisions"
)

// Part returns the part of a cache that builds the catalog's segment.
// published gives the number of each campaign's published revision.
func (s *Store) Part(published func(ctx context.Context) (map[string]int64, error)) cache.Part {
	return &catalogPart{store: s, published: published}
}

// catalogPart digests the published revisions' content, not just their numbers:
// a database that was replaced while the node was down can reuse a number.
// While the numbers stand still, a poll reads no revision.
type catalogPart struct {
	store     *Store
	published func(context.Context) (map[string]int64, error)

	numbers map[string]int64 // those last read
	digest  string           // of their content
}

func (p *catalogPart) Name() string { return "catalog" }

func (p *catalogPart) Revision(ctx context.Context) (string, error) {
	numbers, err := p.published(ctx)
	if err == nil && (p.digest == "" || !maps.Equal(numbers, p.numbers)) {
		_, err = p.read(ctx, numbers)
	}
	if err != nil {
		return "", err
	}
	return p.digest, nil
}

func (p *catalogPart) Build(ctx context.Context, build *cache.Build) (string, error) {
	numbers, err := p.published(ctx)
	if err != nil {
		return "", err
	}
	content, err := p.read(ctx, numbers)
	if err != nil {
		return "", err
	}
	segment, err := build.Create(catalogSegment)
	if err != nil {
		return "", err
	}
	if _, err := segment.Section(catalogSection).Write(content); err != nil {
		return "", err
	}
	if _, err := segment.Finish(); err != nil {
		return "", err
	}
	return p.digest, nil
}

// read needs no snapshot, because revisions never change.
func (p *catalogPart) read(ctx context.Context, numbers map[string]int64) (content []byte, err error) {
	for _, id := range slices.Sorted(maps.Keys(numbers)) {
		encoded, err := p.store.encoded(ctx, id, numbers[id])
		if err != nil {
			return nil, err
		}
		content = append(append(content, encoded...), '\n')
	}
	p.numbers, p.digest = maps.Clone(numbers), fmt.Sprintf("%s:%x", catalogSegment, sha256.Sum256(content))
	return content, nil
}
