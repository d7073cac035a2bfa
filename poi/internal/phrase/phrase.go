// Package phrase holds what the messages about POI files and boundary files have in common.
package phrase

import "github.com/redrain/redrain/internal/message"

// The flags of the import commands that messages in several packages name.
const (
	ColumnsFlag = "--columns"
	DatumFlag   = "--datum"
	OrderFlag   = "--order"

	AttributesFlag = "--attributes"
	WhereFlag      = "--where"
)

// ErrControlCharacter completes a sentence that starts with a value.
var ErrControlCharacter = message.Errorf("places:control_character", "holds a control character; remove it")

// TooLong completes a sentence that starts with a value.
func TooLong(bytes, maxBytes int) error {
	return message.New("places:too_long", "has %d bytes; shorten it to %d", bytes, maxBytes)
}

// Count writes "1 row" or "2 rows". In Chinese it is the number alone, and the sentence has the noun.
func Count(count int64, noun string) message.Message {
	if count != 1 {
		noun += "s"
	}
	return message.New("places:count", "%d %s", count, noun)
}

// MeansNone reports whether a cell is how databases and spreadsheets write that there is no value.
func MeansNone(cell string) bool { return cell == `\N` || cell == "NULL" || cell == "#N/A" }
