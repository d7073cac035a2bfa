package poi

import "github.com/redrain/redrain/geo"

const chinaWarning = "the file has places in China and no datum was stated, so it was read as WGS-84 (GPS). " +
	"Coordinates from Amap, Tencent or DataV are gcj02 and those from Baidu are bd09; read as WGS-84 they lie 500 m or more off. " +
	"Import again with --datum to say which it is"

// fileDatum converts a file's coordinates, and notices when its datum is in doubt.
type fileDatum struct {
	stated  *geo.Datum
	inDoubt bool
}

func (d *fileDatum) toWGS84(p geo.Point) geo.Point {
	if d.stated != nil {
		return d.stated.ToWGS84(p)
	}
	d.inDoubt = d.inDoubt || geo.InChina(p)
	return p
}

func (d *fileDatum) warnings() []string {
	if d.inDoubt {
		return []string{chinaWarning}
	}
	return []string{}
}
