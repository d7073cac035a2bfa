package importer

import (
	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/internal/message"
	"github.com/redrain/redrain/poi/internal/phrase"
)

// fileDatum converts a file's coordinates, and notices when the datum matters but was not stated.
type fileDatum struct {
	stated *geo.Datum
	needed bool
}

func (d *fileDatum) toWGS84(p geo.Point) geo.Point {
	if d.stated != nil {
		return d.stated.ToWGS84(p)
	}
	d.needed = d.needed || geo.InChina(p)
	return p
}

func (d *fileDatum) warnings() []message.Message {
	if !d.needed {
		return nil
	}
	return []message.Message{message.New("places:no_datum",
		"the file has places in China and no datum was stated, so it was read as WGS-84 (GPS). "+
			"Coordinates from Amap, Tencent or DataV are gcj02 and those from Baidu are bd09; read as WGS-84 they lie 500 m or more off. "+
			"Import again with "+phrase.DatumFlag+" to say which it is")}
}
