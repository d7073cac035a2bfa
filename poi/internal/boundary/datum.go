package boundary

import (
	"fmt"

	"github.com/paulmach/orb"

	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/poi/internal/chunk"
)

// Datum returns the file's datum, given the one that was stated, or nil if
// neither tells. A crs of WGS-84 does not: GIS tools write it into any file.
func (f *File) Datum(stated *geo.Datum) (*geo.Datum, error) {
	switch named := f.CRS.Datum; {
	case named != geo.WGS84 && stated != nil && *stated != named:
		return nil, fmt.Errorf("the file's crs says %s, but --datum says %s; leave out --datum, or mend the file", named, stated)
	case named != geo.WGS84:
		return &named, nil
	case f.CRS.Name != "" && stated != nil && *stated != named:
		f.Warnings = append(f.Warnings, fmt.Sprintf("the file's crs says %.60q, which GIS tools write unasked; it was read as %s, as --datum says", f.CRS.Name, stated))
	}
	return stated, nil
}

// Move passes each vertex through convert.
func (f *File) Move(convert func(geo.Point) geo.Point) error {
	for i, district := range f.Districts {
		shape, err := chunk.DecodeShape(district.Shape)
		if err != nil {
			return err
		}
		for _, polygon := range shape {
			for _, ring := range polygon {
				for v, vertex := range ring {
					p := convert(geo.Point{Lat: vertex.Lat(), Lng: vertex.Lon()})
					ring[v] = orb.Point{p.Lng, p.Lat}
				}
			}
		}
		f.Districts[i].Shape = chunk.EncodeShape(shape)
	}
	return nil
}
