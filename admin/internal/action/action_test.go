package action_test

import (
	"testing"

	"github.com/redrain/redrain/admin/internal/action"
	"github.com/redrain/redrain/internal/message"
)

var polish = action.NoRoute(action.Operate).Audited("thing.polish", "Polished a thing")

func TestAnAuditedActionHasExactlyOneLabel(t *testing.T) {
	for name, label := range map[string]string{"thing.paint": "", polish.Name(): "Polished it again"} {
		func() {
			defer func() {
				if recover() == nil {
					t.Errorf("%s was declared with the label %q", name, label)
				}
			}()
			action.NoRoute(action.Operate).Audited(name, label)
		}()
	}
	if labels := action.Labels(); len(labels) != 1 || labels["thing.polish"] != "Polished a thing" {
		t.Errorf("the labels are %q", labels)
	}
	if err := new(action.Audited).Check(action.Actor{Role: action.Owner}); !action.IsRefusal(err, action.CodeForbidden) {
		t.Errorf("an action that was never declared gave %v", err)
	}
}

func TestOnlyTheDetailOfARefusalNamesItsField(t *testing.T) {
	err := action.Invalid("limit", "test:range", "must be from 1 to %d", 9)
	worded := message.Of(err).Word(map[message.Code]string{"test:range": "At most {1}."})
	if err.Error() != "limit must be from 1 to 9" || worded != "At most 9." {
		t.Errorf("the detail is %q, and a page says %q", err, worded)
	}
}
