package config

import (
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"

	"github.com/redrain/redrain/config/internal/document"
	"github.com/redrain/redrain/internal/ident"
	"github.com/redrain/redrain/internal/message"
	"github.com/redrain/redrain/internal/spelling"
)

// The limits of single values. The manual lists them too.
const (
	maxDuration  = 3650 * day
	maxNameRunes = 200
	maxLinkBytes = 2048
	maxIDBytes   = 128 // a district's

	// Any two times in these years are less than the longest time.Duration apart.
	firstYear, lastYear = 1971, 2199
)

// scalar is a type of single value: how it is read from text, and written as YAML.
type scalar[T any] struct {
	typ     string
	parse   func(string) (T, error)
	format  func(T) string
	choices [][2]string
}

var (
	identifier   = textual(parseID, document.QuoteIfNeeded)
	districtID   = textual(parseDistrictID, document.QuoteIfNeeded)
	groupName    = textual(parseGroupName, document.QuoteIfNeeded)
	nameText     = textual(parseName, document.QuoteIfNeeded)
	link         = textual(parseLink, document.QuoteIfNeeded).as(typePicture)
	boolean      = textual(parseBool, strconv.FormatBool).as(typeBool)
	timeZone     = quoted(textual(parseZone, (*time.Location).String))
	currencyCode = quoted(textual(ParseCurrency, func(c Currency) string { return c.Code }))
	quota        = textual(parseQuota, formatCount)
	rate         = textual(parseRate, Rate.String)
	distance     = measureFrom(1, "metres")
	speed        = measureFrom(0, "km/h")
)

func asWritten(text string) (string, error) { return text, nil }

// textual makes a scalar that a form takes in a text field.
func textual[T any](parse func(string) (T, error), format func(T) string) scalar[T] {
	return scalar[T]{typ: typeText, parse: parse, format: format}
}

// as changes the type that a form sees.
func (s scalar[T]) as(typ string) scalar[T] {
	s.typ = typ
	return s
}

// quoted puts the value in quotes where YAML could misread it.
func quoted[T any](s scalar[T]) scalar[T] {
	bare := s.format
	s.format = func(value T) string { return document.QuoteIfNeeded(bare(value)) }
	return s
}

// choice is a word that a file may have, and its label in a form.
type choice[T ~string] struct {
	word  T
	label string
}

// oneOf takes the choices in the order of the form. Its message lists them alphabetically.
func oneOf[T ~string](choices []choice[T]) scalar[T] {
	s := scalar[T]{typ: typeChoice, format: func(word T) string { return document.QuoteIfNeeded(string(word)) }}
	var words []string
	for _, c := range choices {
		words, s.choices = append(words, string(c.word)), append(s.choices, [2]string{string(c.word), c.label})
	}
	slices.Sort(words)
	s.parse = func(text string) (T, error) {
		if word := spelling.Fold(text); slices.Contains(words, word) {
			return T(word), nil
		}
		return "", unknownWord(text, words...)
	}
	return s
}

// either reads one of two words into a boolean.
func either(off, on choice[string]) scalar[bool] {
	words := oneOf([]choice[string]{off, on})
	return scalar[bool]{typ: typeChoice, choices: words.choices,
		parse: func(text string) (bool, error) {
			word, err := words.parse(text)
			return word == on.word, err
		},
		format: func(isOn bool) string { return map[bool]string{false: off.word, true: on.word}[isOn] },
	}
}

func unknownWord(text string, words ...string) error {
	known := message.Message{Text: words[0]}
	for _, word := range words[1:] {
		known = message.New("campaign:or", "%s or %s", known, word)
	}
	return message.New("campaign:unknown_word", "%s is not known; write %s", quote(text), known)
}

func parseBool(text string) (bool, error) {
	value, ok := spelling.Bool(text)
	if !ok {
		return false, unknownWord(text, "true", "false")
	}
	return value, nil
}

func parseID(text string) (string, error) {
	id := strings.TrimSpace(width.Fold.String(text))
	if !ident.Valid(id) {
		return "", message.New("campaign:not_id", "%s is not an id; use 1 to 64 of A-Z, a-z, 0-9, _ and -", quote(text))
	}
	return id, nil
}

func parseDistrictID(text string) (string, error) {
	if text == "" || len(text) > maxIDBytes {
		return "", message.New("campaign:not_district_id", "%s is not a district's id; write the 1 to %d bytes that its boundary has", quote(text), maxIDBytes)
	}
	return text, nil
}

func parseName(text string) (string, error) {
	switch {
	case strings.TrimSpace(text) == "":
		return "", message.New("campaign:blank_name", "is blank; write the name that players will see")
	case utf8.RuneCountInString(text) > maxNameRunes:
		return "", message.New("campaign:long_name", "is longer than %d characters; shorten it, and put long texts in params", maxNameRunes)
	case strings.ContainsFunc(text, unicode.IsControl):
		return "", message.New("campaign:control_in_name", "%s has a line break or a control character; keep it to one line", quote(text))
	}
	return text, nil
}

// parseLink refuses schemes such as javascript:, since pages show these links.
// Browsers drop spaces and read \ as /, so either could hide a scheme or a host.
func parseLink(text string) (string, error) {
	if len(text) > maxLinkBytes {
		return "", message.New("campaign:long_link", "is longer than %d bytes; host the picture and link to it", maxLinkBytes)
	}
	link, err := url.Parse(text)
	if err == nil && text != "" && !strings.ContainsFunc(text, func(r rune) bool { return r == '\\' || unicode.IsSpace(r) }) {
		web := (link.Scheme == "http" || link.Scheme == "https") && link.Hostname() != "" && link.User == nil
		if web || link.Scheme == "" && !strings.HasPrefix(text, "//") {
			return text, nil
		}
	}
	return "", message.New("campaign:not_link", "%s is not a link to a picture; write https://… or a relative path, without spaces or a password", quote(text))
}

var (
	// Names in the time zone database are capitalised. This excludes the files that
	// only some hosts have beside them, such as localtime and right/UTC.
	zonePattern = regexp.MustCompile(`^[A-Z][\w+-]*(/[A-Z][\w+-]*)*$`)
	wordStart   = regexp.MustCompile(`(^|[/_])[a-z]`)
)

func parseZone(name string) (*time.Location, error) {
	const advice = "write an IANA name, such as Asia/Shanghai, Europe/Berlin or UTC"
	if name = spelling.Zone(name); strings.EqualFold(name, "Local") {
		return nil, message.New("campaign:local_zone", "%s would differ from server to server; "+advice, quote(name))
	}
	folded := strings.ReplaceAll(spelling.Fold(name), " ", "_")
	for _, spelled := range [...]string{name, wordStart.ReplaceAllStringFunc(folded, strings.ToUpper), strings.ToUpper(folded)} {
		if !zonePattern.MatchString(spelled) || spelled != name && !strings.Contains(spelled, "/") && spelled != "UTC" {
			continue
		}
		if zone, err := time.LoadLocation(spelled); err == nil {
			return zone, nil
		}
	}
	return nil, message.New("campaign:not_zone", "%s is not a time zone; "+advice, quote(name))
}

// localTime is a time in the campaign's zone.
func (c *Campaign) localTime() scalar[time.Time] {
	return textual(c.parseTime, c.formatTime).as(typeTime)
}

func (c *Campaign) parseTime(text string) (time.Time, error) {
	t, err := instantOf(c.Zone, text)
	if err != nil {
		return time.Time{}, unlessAmbiguous(err, "campaign:not_time", "%s is not a time; write a real date with a time from 00:00 to 24:00, such as 2027-02-01 09:30, or RFC 3339", quote(text))
	}
	if t.Year() < firstYear || t.Year() > lastYear {
		return time.Time{}, message.New("campaign:far_year", "%s is too far off; write a year from %d to %d", quote(text), firstYear, lastYear)
	}
	return t, nil
}

func instantOf(zone *time.Location, text string) (time.Time, error) {
	moment, err := spelling.Time(text)
	switch {
	case err != nil:
		return time.Time{}, explainSpelling(text, err)
	case moment.Offset != nil:
		return moment.Wall.Add(-*moment.Offset).In(zone), nil
	}
	return firstAt(zone, moment.Wall), nil
}

// formatTime writes the shortest form that reads back as t.
func (c *Campaign) formatTime(t time.Time) string {
	for _, layout := range [...]string{"2006-01-02 15:04", time.DateTime, time.RFC3339Nano} {
		text := t.In(c.Zone).Format(layout)
		if again, err := instantOf(c.Zone, text); err == nil && again.Equal(t) {
			return text
		}
	}
	return t.UTC().Format(time.RFC3339Nano)
}

func durationFrom(least time.Duration) scalar[time.Duration] {
	return textual(func(text string) (time.Duration, error) {
		d, ok := spelling.Duration(text)
		if !ok || d < least || d > maxDuration {
			return 0, message.New("campaign:not_duration", "%s does not fit; write a duration from %s to %s with the units d, h, m or s, such as 10s, 1h30m or 7d",
				quote(text), formatDuration(least), formatDuration(maxDuration))
		}
		return d, nil
	}, formatDuration)
}

func formatDuration(d time.Duration) string {
	text := strings.Replace(d.String(), "m0s", "m", 1)
	return strings.Replace(text, "h0m", "h", 1)
}
