package poi

import (
	"context"
	"io"

	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/poi/internal/chunk"
)

// ReadDistricts returns the boundaries that importing a file would store, in WGS-84.
func ReadDistricts(ctx context.Context, file io.Reader, options DistrictOptions) ([]geo.District, error) {
	read, err := readBoundaries(ctx, file, options)
	if err != nil {
		return nil, err
	}
	districts := make([]geo.District, len(read.Districts))
	for i, district := range read.Districts {
		shape, err := chunk.DecodeShape(district.Shape)
		if err != nil {
			return nil, err
		}
		districts[i] = geo.District{ID: district.ID, Name: district.Name, Shape: shape}
	}
	return districts, nil
}
