package geoxml

import (
	"regexp"
	"strings"

	"golang.org/x/net/html"
)

// markup does not match plain text such as "a<b" or "<info@example.com>".
var markup = regexp.MustCompile(`(?i)</[a-z]|<(br|hr|img|p|li)[\s/>]|<(a|b|i|u|font|div|span)(\s[^<>]*)?>`)

// readHTML returns the words of a description, since players are shown text. It also returns
// the rows of two cells in its tables, which is where ArcGIS puts a placemark's data.
func readHTML(description string) (text string, rows fields) {
	if !markup.MatchString(description) {
		return html.UnescapeString(description), nil
	}
	var words []byte
	var cells []int // where each cell of the current row starts in words
	hidden, tokens := false, html.NewTokenizer(strings.NewReader(description))
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		if kind == html.TextToken {
			if !hidden {
				words = append(words, tokens.Text()...)
			}
			continue
		}
		name, _ := tokens.TagName()
		tag, opens := string(name), kind == html.StartTagToken
		switch hidden = opens && (tag == "script" || tag == "style" || tag == "title"); {
		case tag == "td" && opens, tag == "th" && opens:
			cells, words = append(cells, len(words)), append(words, ' ')
		case tag == "tr":
			if len(cells) == 2 && !opens {
				rows.add(strings.TrimSuffix(tidy(words[cells[0]:cells[1]]), ":"), strings.TrimPrefix(tidy(words[cells[1]:]), "<Null>"))
			}
			cells = cells[:0]
		}
		if breaksLine(tag) {
			words = append(words, '\n')
		}
	}
	return tidy(words), rows
}

func breaksLine(tag string) bool {
	switch tag {
	case "br", "p", "div", "li", "tr", "hr", "h1", "h2", "h3", "h4", "h5", "h6":
		return true
	}
	return false
}

// tidy drops blank lines, and the spaces that HTML would not show.
func tidy(text []byte) string {
	var lines []string
	for line := range strings.Lines(string(text)) {
		if line = strings.Join(strings.Fields(line), " "); line != "" {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}
