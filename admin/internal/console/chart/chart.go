// Package chart draws values over time as SVG, without scripts or inline
// styles. Lines stretch with the page and labels keep their size, so that one
// drawing suits a desktop and a phone. A page must link static/chart.css.
package chart

import (
	_ "embed"
	"fmt"
	"html/template"
	"math"
	"strings"
	"time"
)

const (
	colours = 6
	// maxTips bounds the columns that tell their values under the pointer.
	maxTips = 400
)

//go:embed chart.html
var source string

var drawing = template.Must(template.New("chart").Parse(source))

// Chart is some series over the same times. Its vertical axis starts at zero.
type Chart struct {
	// Title is for those who cannot see it.
	Title string
	Zone  *time.Location
	// Times rise, evenly or not.
	Times  []time.Time
	Series []Series
}

// Series has a value, finite and not negative, for each time.
type Series struct {
	Name   string
	Values []float64
	// Dashed is for a limit or a forecast, and has no shade beneath it.
	Dashed bool
}

type line struct {
	Series
	Colour int
	Path   string
}

// tip is a column from From to From+Width, in percent.
type tip struct {
	From, Width float64
	Text        string
}

// HTML returns a figure with a legend, or nothing if there are no times.
func (c Chart) HTML() (template.HTML, error) {
	most, err := c.most()
	if err != nil || len(c.Times) == 0 {
		return "", err
	}
	top, levels := valueTicks(most)
	lines := make([]line, len(c.Series))
	for i, series := range c.Series {
		lines[i] = line{series, i % colours, c.path(series.Values, top)}
	}
	var out strings.Builder
	err = drawing.Execute(&out, struct {
		Chart
		Lines           []line
		Levels, Moments []tick
		Tips            []tip
	}{c, lines, levels, c.timeTicks(), c.tips()})
	return template.HTML(out.String()), err
}

func (c Chart) most() (most float64, err error) {
	for _, series := range c.Series {
		if len(series.Values) != len(c.Times) {
			return 0, fmt.Errorf("series %q has %d values for %d times", series.Name, len(series.Values), len(c.Times))
		}
		for _, value := range series.Values {
			if !(value >= 0) || math.IsInf(value, 0) {
				return 0, fmt.Errorf("series %q has the value %v", series.Name, value)
			}
			most = max(most, value)
		}
	}
	return most, nil
}

// across places a time, in percent from the left.
func (c Chart) across(t time.Time) float64 {
	span := c.Times[len(c.Times)-1].Sub(c.Times[0])
	if span <= 0 {
		return 0
	}
	return hundredths(100 * float64(t.Sub(c.Times[0])) / float64(span))
}

func (c Chart) path(values []float64, top float64) string {
	points := make([]string, len(values))
	for i, value := range values {
		points[i] = fmt.Sprint(c.across(c.Times[i]), hundredths(100-100*value/top))
	}
	return "M" + strings.Join(points, "L") + "H100" // which also shows a lone value
}

func (c Chart) tips() (tips []tip) {
	if len(c.Times) > maxTips {
		return nil
	}
	from := 0.0
	for i, at := range c.Times {
		to, text := 100.0, at.In(c.Zone).Format("2006-01-02 15:04")
		if i+1 < len(c.Times) {
			to = (c.across(at) + c.across(c.Times[i+1])) / 2
		}
		for _, series := range c.Series {
			text += "\n" + series.Name + ": " + plain(series.Values[i])
		}
		tips, from = append(tips, tip{hundredths(from), hundredths(to - from), text}), to
	}
	return tips
}

func hundredths(x float64) float64 { return math.Round(x*100) / 100 }
