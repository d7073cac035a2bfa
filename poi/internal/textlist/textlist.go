// Package textlist stores a list of texts in a section of a segment, each
// after its length as a uvarint.
package textlist

import (
	"encoding/binary"
	"errors"
	"io"
)

// Write writes texts to out.
func Write[Text ~string](out io.Writer, texts []Text) error {
	var data []byte
	for _, text := range texts {
		data = append(binary.AppendUvarint(data, uint64(len(text))), text...)
	}
	_, err := out.Write(data)
	return err
}

// Read returns copies of the texts in data, which may outlive it.
func Read[Text ~string](data []byte) ([]Text, error) {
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
