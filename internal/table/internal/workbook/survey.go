package workbook

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"io"
	"math"
	"strconv"
	"strings"
)

const (
	exactDigits = 15 // that Excel keeps of a number
	maxDepth    = 64
	maxTagBytes = 4 << 20
)

// survey is a first pass over the cells, for what excelize does not tell: it
// takes broken XML for a sheet's end, and gives numbers and text alike.
type survey struct {
	rounded         map[float64]bool // long numbers that have lost digits
	inexactStyles   map[int]bool     // whose format would round some cell
	unsavedFormulas int
}

type cell struct {
	style                  int
	kind, value            string
	hasFormula, readsValue bool
}

func (s *survey) read(part *zip.File) error {
	content, err := part.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	budget := &io.LimitedReader{R: content}
	decoder := xml.NewDecoder(budget)
	var c cell
	for depth := 0; depth <= maxDepth; {
		budget.N = maxTagBytes
		token, err := decoder.Token()
		switch {
		case budget.N == 0:
			return errors.New("a cell is longer than Excel allows")
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		}
		switch token := token.(type) {
		case xml.StartElement:
			depth++
			c.open(token)
		case xml.CharData:
			if c.readsValue {
				c.value = strings.TrimSpace(string(token))
			}
		case xml.EndElement:
			if depth, c.readsValue = depth-1, false; token.Name.Local == "c" {
				s.note(c)
			}
		}
	}
	return errors.New("its XML is nested too deeply")
}

func (c *cell) open(element xml.StartElement) {
	switch element.Name.Local {
	case "f":
		c.hasFormula = true
	case "v":
		c.readsValue = true
	case "c":
		*c = cell{}
		for _, attribute := range element.Attr {
			if attribute.Name.Local == "t" {
				c.kind = attribute.Value
			} else if style, err := strconv.ParseUint(attribute.Value, 10, 16); err == nil && attribute.Name.Local == "s" {
				c.style = int(style)
			}
		}
	}
}

func (s *survey) note(c cell) {
	if c.kind != "" && c.kind != "n" {
		return
	}
	if c.hasFormula && c.value == "" {
		s.unsavedFormulas++
	}
	value, err := strconv.ParseFloat(c.value, 64)
	if err != nil {
		return
	}
	long := math.Abs(value) >= math.Pow10(exactDigits)
	if long {
		s.rounded[value] = true
	}
	if long || value != math.Trunc(value) {
		s.inexactStyles[c.style] = true
	}
}
