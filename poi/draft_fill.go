package poi

import (
	"context"
	"database/sql"
	"errors"

	"github.com/redrain/redrain/poi/internal/chunk"
)

// censusAheadPoints is the size from which a set is counted while it is
// written, because the next change of a campaign would wait too long for that.
const censusAheadPoints = 100_000

// putter takes the points of a set in the order of their ids.
type putter func(chunk.Record) error

// fill stores what produce puts, and publishes it. That is about added points,
// and those of base, which is nil unless the draft builds on that version.
func (d *draft) fill(ctx context.Context, added int64, base *int64, produce func(putter) error) error {
	if err := d.planCensus(ctx, added, base); err != nil {
		return err
	}
	chunks, err := chunk.NewWriter(func(data []byte) error { return d.addChunk(ctx, data) })
	if err != nil {
		return err
	}
	defer chunks.Stop()
	var points int64
	err = produce(func(r chunk.Record) error {
		if points++; d.census != nil {
			d.census.count(r)
		}
		return chunks.Add(r)
	})
	if err != nil {
		return err
	}
	if err := chunks.Flush(); err != nil {
		return err
	}
	return d.publish(ctx, points, base)
}

func (d *draft) planCensus(ctx context.Context, added int64, base *int64) error {
	var kept int64
	if base != nil {
		err := d.store.db.GetContext(ctx, &kept, "SELECT points FROM poi_sets WHERE id = ?", d.set)
		if err != nil && !errors.Is(err, sql.ErrNoRows) {
			return err
		}
	}
	if added+kept >= censusAheadPoints {
		d.census, _ = d.store.newCensus(ctx, d.version) // a damaged boundary stops no import, and Census reports it
	}
	return nil
}
