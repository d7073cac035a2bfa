package apptest

import (
	"encoding/json"
	"net/http"
	"strconv"
	"strings"
	"testing"
)

// Answer is what the server said.
type Answer struct {
	Status int
	Header http.Header
	Body   string

	t       testing.TB
	request string
}

// Want checks the status, and that the JSON holds want. Objects may have more
// fields than want names; lists must be as long.
func (a Answer) Want(status int, want string) Answer {
	a.t.Helper()
	var wanted any
	if err := json.Unmarshal([]byte(want), &wanted); err != nil {
		a.t.Errorf("want %s: %v", want, err)
	}
	if a.Status != status || !holds(a.decode(), wanted) {
		a.t.Errorf("%.200s\n got %d %.2000s\nwant %d %s", a.request, a.Status, a.Body, status, want)
	}
	return a
}

// Refused checks a problem's status and code, and that its detail names the cause.
func (a Answer) Refused(status int, code, cause string) Answer {
	a.t.Helper()
	if a.Status != status || a.Text("code") != code || !strings.Contains(a.Text("detail"), cause) {
		a.t.Errorf("%.200s\n got %d %.2000s\nwant %d %s, naming %q", a.request, a.Status, a.Body, status, code, cause)
	}
	return a
}

// Text returns the value at a path such as "points.0.poi": a string as it is,
// "" for null or nothing, and all else as JSON.
func (a Answer) Text(path string) string {
	value := a.decode()
	for step := range strings.SplitSeq(path, ".") {
		list, _ := value.([]any)
		object, _ := value.(map[string]any)
		value = object[step]
		if i, err := strconv.Atoi(step); err == nil && i < len(list) {
			value = list[i]
		}
	}
	if text, ok := value.(string); ok || value == nil {
		return text
	}
	text, err := json.Marshal(value)
	if err != nil {
		panic(err) // it came from JSON
	}
	return string(text)
}

// decode returns nil for a body that is not JSON.
func (a Answer) decode() (value any) {
	if json.Unmarshal([]byte(a.Body), &value) != nil {
		return nil
	}
	return value
}

func holds(got, want any) bool {
	switch want := want.(type) {
	case map[string]any:
		object, ok := got.(map[string]any)
		for name, field := range want {
			ok = ok && holds(object[name], field)
		}
		return ok
	case []any:
		list, ok := got.([]any)
		ok = ok && len(list) == len(want)
		for i, element := range want {
			ok = ok && holds(list[i], element)
		}
		return ok
	}
	return got == want
}
