// Package poitest helps the tests of the packages that read files.
package poitest

import (
	"fmt"

	"github.com/redrain/redrain/internal/message"
)

// Text returns the English of an error or a warning. It withholds that of one
// without a code, which no page could translate, and so fails the test that expects it.
func Text(err error) string {
	if err == nil {
		return "<nil>"
	}
	if message.Of(err).Code == "" {
		return fmt.Sprintf("(no code: %x)", err)
	}
	return err.Error()
}

// Texts is [Text] for each of some warnings.
func Texts(warnings []message.Message) (texts []string) {
	for _, warning := range warnings {
		texts = append(texts, Text(warning))
	}
	return texts
}
