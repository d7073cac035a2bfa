package config

import (
	"errors"
	"reflect"
	"testing"
)

func TestAnOutlineKeepsWhateverIsTyped(t *testing.T) {
	for _, typed := range []string{"null", "~", "01001", "a: b", "[1", "1,500", `"\`, " # x ", "*a", "行\n二", "- x", "<<"} {
		o, task := NewOutline("campaign"), NewOutline("tasks")
		o.Set("name", typed).Set("limits.wins", typed).Set("rounds", typed, typed)
		o.Entries["tasks"] = []*Outline{task.Set("id", typed), NewOutline("tasks")}
		task.Entries["drops"] = []*Outline{NewOutline("drops").Set("stock", typed)}
		again, err := ReadOutline(o.YAML())
		if err != nil || !reflect.DeepEqual(again.Flat(), o.Flat()) {
			t.Errorf("%q does not read back from\n%s%v", typed, o.YAML(), err)
		}
	}
}

func TestAnOutlineRefusesWhatItWouldLose(t *testing.T) {
	for _, text := range []string{"id: [", "colour: red", "id: [a]", "tasks: a", "tasks: [{drops: [{odds: 1}]}]", "limits: 5", "id: a\nid: b", "params: [1]"} {
		_, err := ReadOutline([]byte(text))
		if _, ok := errors.AsType[Problems](err); !ok {
			t.Errorf("%q: got %v", text, err)
		}
	}
}
