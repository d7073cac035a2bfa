//go:build unix

package poi

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/redrain/redrain/cache"
	"github.com/redrain/redrain/geo"
)

// FuzzDamageUnderTheMapping overwrites a part of a mapped table, grid, tree or atlas.
// Opening must refuse or take it. A query trusts the checksum, and so may run
// out of bounds, which its caller turns into 503; it must end, and keep to its limits.
func FuzzDamageUnderTheMapping(f *testing.F) {
	center := geo.Point{Lat: 31.2, Lng: 121.5}
	r := newPlacesRig(f)
	r.importBox("west", 121, 31, 121.5, 32)
	r.importBox("east", 121.5, 31, 122, 32)
	pois := scatterPOIs(rand.New(rand.NewPCG(1, 2)), 40, 300, center)
	r.importSet("shops", pois)
	g := r.build().generation
	names := g.Names()
	for i := range names {
		for offset := uint16(64); offset < 2500; offset += 128 {
			f.Add(uint8(i), offset, []byte{0xff, 0x7f})
		}
	}
	f.Fuzz(func(t *testing.T, which uint8, offset uint16, patch []byte) {
		segment, _ := g.Segment(names[int(which)%len(names)])
		defer overwrite(t, filepath.Join(r.dir, segment.Hash()+".seg"), int64(offset)%segment.Size(), patch)()
		ix, err := OpenIndex(g, nil)
		if err != nil {
			return
		}
		ix.DistrictAt(center)
		ix.DistrictName("east")
		err = cache.Guard(func() error {
			q := Query{Center: center, RadiusMeters: 900, Limit: 30, Tasks: func(int, string) []int32 { return []int32{0} }}
			hits := new(Searcher).Nearby(ix, q)
			if len(hits) > q.Limit || len(hits) > 0 && hits[len(hits)-1].DistanceMeters > q.RadiusMeters {
				t.Errorf("the hits are %v", hits)
			}
			for _, p := range pois {
				ix.Find("shops", p.ID)
			}
			ix.Tile(ix.PlanTiles([]TileTask{{Set: "shops"}}), TileQuery{Limit: 200})
			return nil
		})
		if err != nil && !strings.Contains(err.Error(), "out of range") {
			t.Error(err)
		}
	})
}

// overwrite leaves the file's size alone.
func overwrite(t *testing.T, path string, offset int64, patch []byte) (undo func()) {
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		t.Fatal(err)
	}
	old := make([]byte, len(patch))
	n, _ := file.ReadAt(old, offset) // it is short at the file's end
	write := func(data []byte) {
		if _, err := file.WriteAt(data[:n], offset); err != nil {
			t.Fatal(err)
		}
	}
	write(patch)
	return func() {
		defer file.Close()
		write(old)
	}
}
