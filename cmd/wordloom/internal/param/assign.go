package param

import (
	"fmt"

	"github.com/wordloom/wordloom"
	"github.com/wordloom/wordloom/option"
)

// Assign sets the field to a value from JSON. A single value also does for a list,
// and null leaves the default, except that as a header it means none.
func (p Param) Assign(value any) error {
	switch value := value.(type) {
	case nil:
		if p.name == "header" {
			return p.Set("none")
		}
		return nil
	case []any:
		return p.assignList(value)
	case map[string]any:
		return option.Errorf(p.name, "cannot be a mapping")
	case bool:
		if p.Type() == "int" {
			return p.Set(map[bool]string{false: "0", true: "1"}[value])
		}
	}
	return p.Set(fmt.Sprint(value))
}

func (p Param) assignList(values []any) error {
	switch to := p.value.Addr().Interface().(type) {
	case **wordloom.Among:
		*to = &wordloom.Among{Words: texts(values)}
		return nil
	case *[][2]string:
		return p.assignPairs(to, values)
	}
	if _, isVector := p.value.Interface().([]float32); isVector || !p.isList() {
		return option.Errorf(p.name, "takes one value, not a list")
	}
	for _, value := range values {
		if err := p.Assign(value); err != nil {
			return err
		}
	}
	return nil
}

func (p Param) assignPairs(to *[][2]string, values []any) error {
	for _, value := range values {
		if pair, _ := value.([]any); len(pair) == 2 {
			*to = append(*to, [2]string(texts(pair)))
		} else if err := p.Set(fmt.Sprint(value)); err != nil {
			return err
		}
	}
	return nil
}

func texts(values []any) []string {
	list := make([]string, len(values))
	for i, value := range values {
		list[i] = fmt.Sprint(value)
	}
	return list
}
