package coord

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"math"
	"regexp"
	"strconv"
)

var (
	// wkbForm is a point as PostGIS prints it: its kind, perhaps an SRID, x, y and perhaps a height.
	wkbForm = regexp.MustCompile(`^01010000(?:[08]0|[2aA]0([[:xdigit:]]{8}))([[:xdigit:]]{32})(?:[[:xdigit:]]{16})?$`)
	// addressedForm is how Socrata's portals write a place: an address, and below it "(lat, lng)".
	addressedForm = regexp.MustCompile(`[\r\n]\s*\((-?\d+\.\d+)°?, (-?\d+\.\d+)°?\)$`)
)

func wkb(cell []byte) (pair Pair, isWKB bool) {
	if !bytes.HasPrefix(cell, []byte("01010000")) {
		return Pair{}, false
	}
	parts := wkbForm.FindSubmatch(cell)
	if parts == nil {
		return Pair{}, false
	}
	raw, err := hex.DecodeString(string(parts[2]) + string(parts[1]))
	if err != nil {
		return Pair{}, false
	}
	pair = Pair{B: math.Float64frombits(binary.LittleEndian.Uint64(raw)), A: math.Float64frombits(binary.LittleEndian.Uint64(raw[8:])), Basis: Standard}
	if len(parts[1]) > 0 {
		pair.System = strconv.FormatUint(uint64(binary.LittleEndian.Uint32(raw[16:])), 10)
	}
	return pair, !math.IsNaN(pair.A+pair.B) && !math.IsInf(pair.A+pair.B, 0)
}

func (d Dialect) addressed(cell []byte) (pair Pair, isAddressed bool) {
	if !bytes.HasSuffix(cell, []byte(")")) {
		return Pair{}, false
	}
	parts := addressedForm.FindSubmatch(cell)
	if parts == nil {
		return Pair{}, false
	}
	pair, err := d.halves(parts[1], parts[2])
	pair.Basis = Named
	return pair, err == nil
}
