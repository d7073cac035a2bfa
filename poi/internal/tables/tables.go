// Package tables writes and reads the segments that are looked up by id: one for each
// [Set] of POIs, and one for all [Districts].
//
// Numbers are little-endian. Coordinates are WGS-84, in whole 1e-7 degrees. A text list
// is a section in which each text follows its length, a uvarint.
package tables

import (
	"encoding/binary"
	"errors"
	"io"
)

// writeTexts writes a text list.
func writeTexts[Text ~string](out io.Writer, texts []Text) error {
	var data []byte
	for _, text := range texts {
		data = append(binary.AppendUvarint(data, uint64(len(text))), text...)
	}
	_, err := out.Write(data)
	return err
}

// readTexts returns copies of the texts in a text list, which may outlive it.
func readTexts[Text ~string](data []byte) ([]Text, error) {
	var texts []Text
	all := Text(data) // one allocation for them all
	for at := 0; at < len(data); {
		length, width := binary.Uvarint(data[at:])
		if width <= 0 || length > uint64(len(data)-at-width) {
			return nil, errors.New("a list of texts is cut short")
		}
		start := at + width
		at = start + int(length)
		texts = append(texts, all[start:at])
	}
	return texts, nil
}
