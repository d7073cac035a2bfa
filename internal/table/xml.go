package table

import (
	"bufio"
	"bytes"
	"encoding/xml"
	"io"
)

// xmlStart returns the root element and the declared encoding of a text that starts like XML.
func xmlStart(start []byte) (root, encoding string) {
	if !bytes.HasPrefix(bytes.TrimSpace(start), []byte("<")) {
		return "", ""
	}
	decoder := xml.NewDecoder(bytes.NewReader(start))
	decoder.Strict = false
	decoder.CharsetReader = func(name string, text io.Reader) (io.Reader, error) {
		encoding = name
		return text, nil
	}
	for {
		token, err := decoder.RawToken()
		if err != nil {
			return "", encoding
		}
		if element, ok := token.(xml.StartElement); ok {
			return element.Name.Local, encoding
		}
	}
}

// declaredEncoding returns the encoding that XML names for itself, or "".
func declaredEncoding(content *bufio.Reader) string {
	start, _ := content.Peek(sampleBytes) // a read error shows again when the text is read
	_, name := xmlStart(start)
	return name
}

// mapFormat returns "kml" or "gpx" for the start of such a text, and otherwise "".
func mapFormat(start []byte) string {
	switch root, _ := xmlStart(start); root {
	case "kml", "gpx":
		return root
	case "Document", "Folder", "Placemark": // Google Earth also reads these without <kml> around them
		if bytes.Contains(start, []byte("<Placemark")) {
			return "kml"
		}
	}
	return ""
}
