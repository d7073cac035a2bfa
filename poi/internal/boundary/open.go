package boundary

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/redrain/redrain/internal/table"
	"github.com/redrain/redrain/poi/internal/geojson"
)

const startBytes = 512

// open refuses the other formats of boundaries by name, before and after unpacking.
func open(file io.Reader, encoding string) (*table.File, error) {
	packed := bufio.NewReader(file)
	if err := refuseOtherFormats(packed); err != nil {
		return nil, err
	}
	opened, err := table.Open(packed, table.Options{Encoding: encoding})
	if errors.Is(err, table.ErrNotText) {
		return nil, geojson.ErrNotGeoJSON
	} else if err != nil {
		return nil, err
	}
	if err := refuseOtherFormats(opened.Text()); err != nil {
		return nil, errors.Join(err, opened.Close())
	}
	return opened, nil
}

func refuseOtherFormats(file *bufio.Reader) error {
	start, err := file.Peek(startBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return fmt.Errorf("read the file: %w", err)
	}
	for _, format := range [...]struct{ magic, name string }{
		{"\x00\x00\x27\x0a", "a shapefile"},
		{"PK\x03\x04", "a ZIP archive, a KMZ or a workbook"},
		{"\xd0\xcf\x11\xe0", "a workbook"},
		{"SQLite format 3", "a GeoPackage"},
		{"<", "KML, GML or other XML"},
	} {
		if bytes.HasPrefix(bytes.TrimLeft(start, " \t\r\n"), []byte(format.magic)) {
			return fmt.Errorf("found %s: %w", format.name, geojson.ErrNotGeoJSON)
		}
	}
	return nil
}
