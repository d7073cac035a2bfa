package workbook

import (
	"bytes"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	exactDigits    = 15   // that Excel keeps of a number
	maxFloatBytes  = 24   // of a float64 with its sign and exponent
	maxFormatBytes = 1024 // Excel allows 255 letters
)

// numbers turns stored numbers into text.
type numbers struct {
	// paddings holds, by style, the number format if it only pads with zeros, and else nil.
	paddings []*padding
}

func readStyles(a *archive, part string) (*numbers, error) {
	codes := map[string]string{}
	var formatIDs []string
	err := a.scan(part, maxPartBytes, func(s *scanner) {
		for s.nextChild(1) {
			for list := string(s.name); s.nextChild(2); {
				switch {
				case list == "numFmts" && s.is("numFmt"):
					if codes[s.attribute("numFmtId")] = s.attribute("formatCode"); len(codes) > maxNumberFormats {
						s.fail(tooMany(maxNumberFormats, "number formats"))
					}
				case list == "cellXfs" && s.is("xf"):
					if formatIDs = append(formatIDs, s.attribute("numFmtId")); len(formatIDs) > maxStyles {
						s.fail(tooMany(maxStyles, "cell styles"))
					}
				}
			}
		}
	})
	if err != nil {
		return nil, err
	}
	byID := map[string]*padding{}
	for id, code := range codes {
		if id != "" && len(code) <= maxFormatBytes {
			byID[id] = parsePadding(code)
		}
	}
	n := &numbers{paddings: make([]*padding, len(formatIDs))}
	for style, id := range formatIDs {
		n.paddings[style] = byID[id]
	}
	return n, nil
}

// padding takes style 0 for no style.
func (n *numbers) padding(style int) *padding {
	if style <= 0 || style >= len(n.paddings) {
		return nil
	}
	return n.paddings[style]
}

// note drops a style's padding, for all its cells, if it would round this one.
func (n *numbers) note(style int, stored []byte) {
	if n.padding(style) == nil {
		return
	}
	stored = bytes.TrimSpace(stored)
	if len(stored) > maxFloatBytes || IsExtreme(stored) {
		n.paddings[style] = nil
	} else if value, err := strconv.ParseFloat(string(stored), 64); err == nil && (math.Abs(value) >= math.Pow10(exactDigits) || value != math.Trunc(value)) {
		n.paddings[style] = nil
	}
}

// IsExtreme tells the numbers that may lie at the ends of a float64's range, where
// parsing takes hundreds of times longer. No id or coordinate is one.
func IsExtreme(stored []byte) bool {
	const maxDigits, maxExponentDigits = 100, 2
	e := bytes.LastIndexAny(stored, "Ee")
	return len(stored) > maxDigits || e >= 0 && len(bytes.TrimLeft(stored[e+1:], "+-0")) > maxExponentDigits
}

// appendText adds a number to 15 digits. One that has lost digits comes as
// 1.2E+17, so that it cannot pass for an id. What is no number, or an extreme one, stays as it is.
func (n *numbers) appendText(text, stored []byte, style int) []byte {
	if IsExtreme(stored) {
		return append(text, stored...)
	}
	value, err := strconv.ParseFloat(string(stored), 64)
	if isNumber := err == nil && bytes.IndexByte(stored, '_') < 0; !isNumber { // Go takes 1_0 for 10
		return append(text, stored...)
	}
	start := len(text)
	text = strconv.AppendFloat(text, value, 'f', -1, 64)
	if plain := text[start:]; len(plain)-bytes.Count(plain, []byte(".")) > exactDigits {
		text = strconv.AppendFloat(text[:start], value, 'G', exactDigits, 64)
	}
	if p := n.padding(style); p != nil {
		end := len(text)
		return slices.Delete(p.appendTo(text, text[start:end]), start, end)
	}
	return text
}

// appendDate adds a date that is stored as text in the way that Excel stores
// all others: as days since its epoch. Other spellings stay as they are.
func appendDate(text, stored []byte) []byte {
	const secondsPerDay, daysBefore1970 = 24 * 60 * 60, 25569
	for _, layout := range []string{"2006-01-02T15:04:05Z", "2006-01-02 15:04:05Z", "20060102T150405Z", "20060102T150405"} {
		if t, err := time.Parse(layout, strings.ReplaceAll(string(stored), ",", ".")); err == nil {
			return strconv.AppendFloat(text, daysBefore1970+float64(t.UnixMilli())/1000/secondsPerDay, 'G', exactDigits, 64)
		}
	}
	return append(text, stored...)
}
