package config_test

import (
	"errors"
	"reflect"
	"testing"

	"github.com/redrain/redrain/config"
)

func TestAnOutlineKeepsWhateverIsTyped(t *testing.T) {
	t.Parallel()
	for _, typed := range []string{"null", "~", "01001", "a: b", "[1", "1,500", `"\`, " # x ", "*a", "行\n二", "- x", "<<"} {
		o, task := config.NewOutline("campaign"), config.NewOutline("tasks")
		o.Set("name", typed).Set("limits.wins", typed).Set("rounds", typed, typed)
		o.Entries["tasks"] = []*config.Outline{task.Set("id", typed), config.NewOutline("tasks")}
		task.Entries["drops"] = []*config.Outline{config.NewOutline("drops").Set("stock", typed)}
		again, err := config.ReadOutline(o.YAML())
		if err != nil || !reflect.DeepEqual(again.Flat(), o.Flat()) {
			t.Errorf("%q does not read back from\n%s%v", typed, o.YAML(), err)
		}
	}
}

func TestAnOutlineRefusesWhatItWouldLose(t *testing.T) {
	t.Parallel()
	for _, text := range []string{"id: [", "colour: red", "id: [a]", "tasks: a", "tasks: [{drops: [{odds: 1}]}]", "limits: 5", "id: a\nid: b", "params: [1]"} {
		_, err := config.ReadOutline([]byte(text))
		problems, ok := errors.AsType[config.Problems](err)
		if wantCodes(t, problems); !ok {
			t.Errorf("%q: got %v", text, err)
		}
	}
}
