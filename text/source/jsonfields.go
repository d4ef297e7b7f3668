package source

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

const (
	mostFields       = 2000 // that are remembered, since some files have ids for keys
	deepestField     = 32
	longestFieldName = 1000 // in bytes; any more are cut off
)

// jsonField is a path of keys, such as "messages.content". It passes through any
// arrays on its way, so it can have many values in a row.
type jsonField struct {
	name    string
	members map[string]*jsonField // by key
	listed  bool                  // as a column
	sampled bool                  // it had text in the first rows
	seen    bool                  // in any row
	// chosen says that its text is read, and leadsOn that a member's is.
	chosen, leadsOn bool
	text            []byte // in the current row
	itemSeparator   byte   // between an array's items, if not a space
	several         bool   // text has lines that were apart
}

// add appends a value to the field's text.
func (f *jsonField) add(text string, separator byte) {
	if len(f.text) > 0 && text != "" {
		f.text = append(f.text, separator)
		f.several = f.several || separator == '\n'
	}
	f.text = append(f.text, text...)
}

// jsonFields finds the fields of rows, and gathers their text.
type jsonFields struct {
	root    jsonField
	byName  map[string]*jsonField
	columns []*jsonField
	chosen  []*jsonField
	// sampling gathers every field. watching looks for text in those that the sample lacked.
	sampling, watching bool
	sample             [][]string
	parts              *jsonField // a field whose arrays held objects with a "text"
}

func newJSONFields() *jsonFields { return &jsonFields{byName: map[string]*jsonField{}} }

// member returns the field that a key leads to.
func (fs *jsonFields) member(parent *jsonField, key string) *jsonField {
	if f := parent.members[key]; f != nil {
		return f
	}
	name := strings.Clone(key)
	if parent != &fs.root {
		name = parent.name + "." + key
	}
	name = name[:min(len(name), longestFieldName)]
	f := fs.byName[name]
	if i := slices.IndexFunc(fs.chosen, func(c *jsonField) bool { return !c.seen && sameName(c.name, name) }); i >= 0 {
		f = fs.chosen[i]
	}
	if f == nil {
		f = &jsonField{name: name, leadsOn: fs.leadsToChosen(name)}
		if len(fs.byName) >= mostFields {
			return f
		}
	}
	fs.byName[name] = f
	if parent.members == nil {
		parent.members = map[string]*jsonField{}
	}
	parent.members[strings.Clone(key)] = f
	return f
}

func (fs *jsonFields) leadsToChosen(name string) bool {
	return slices.ContainsFunc(fs.chosen, func(c *jsonField) bool {
		_, within := cutKey(c.name, name)
		return within
	})
}

// cutKey returns the rest of a name that starts with a key, in any case, and a dot.
func cutKey(name, key string) (rest string, found bool) {
	if len(name) > len(key) && name[len(key)] == '.' && strings.EqualFold(name[:len(key)], key) {
		return name[len(key)+1:], true
	}
	return name, false
}

// addSample makes columns of a row's fields, and keeps their values to judge them by.
func (fs *jsonFields) addSample(object string) {
	fs.sampling = true
	_ = fs.visit(&fs.root, object, '\n', 0) // only a chosen or watched field can fail
	fs.sampling = false
	values := make([]string, len(fs.columns))
	for i, f := range fs.columns {
		values[i] = string(f.text)
		if f.several {
			values[i] = longestLine(values[i])
		}
		f.sampled = f.sampled || len(f.text) > 0
		f.text = f.text[:0]
	}
	fs.sample = append(fs.sample, values)
}

// longestLine stands for a cell of many values, which would else read as several words.
func longestLine(text string) string {
	return slices.MaxFunc(strings.Split(text, "\n"), func(a, b string) int { return cmp.Compare(len(a), len(b)) })
}

// table returns the columns so far, without a way to read their rows.
func (fs *jsonFields) table() *Table {
	t := &Table{sample: fs.sample}
	for _, f := range fs.columns {
		t.Names = append(t.Names, f.name)
	}
	return t
}

// choose has gather collect a column's text.
func (fs *jsonFields) choose(column int, itemSeparator byte) {
	chosen := fs.columns[column]
	chosen.chosen = true
	chosen.itemSeparator = itemSeparator
	fs.chosen = append(fs.chosen, chosen)
	for _, f := range fs.byName {
		f.leadsOn = fs.leadsToChosen(f.name)
	}
}

// gather fills the text of the chosen fields from a row.
func (fs *jsonFields) gather(object string) error {
	for _, f := range fs.chosen {
		f.text = f.text[:0]
	}
	return fs.visit(&fs.root, object, '\n', 0)
}

// visit takes in one of a field's values. The separator is a line end, but for an
// array's later items, which go on with a text.
func (fs *jsonFields) visit(f *jsonField, value string, separator byte, depth int) (err error) {
	f.seen = true
	switch {
	case value == "":
	case depth > deepestField && f.chosen:
		return fmt.Errorf("%q is nested more than %d deep; flatten it", f.name, deepestField)
	case depth > deepestField:
	case value[0] == '[':
		return fs.visitArray(f, value, depth)
	case value[0] == '{':
		gjson.Parse(value).ForEachRaw(func(key, value string) bool {
			member := fs.member(f, key)
			switch {
			case f.chosen && !f.leadsOn:
				err = fmt.Errorf("%q holds an object; name the fields to read from it, as in `column=%q`", f.name, member.name)
			case member.chosen, member.leadsOn, fs.sampling, fs.watching && !member.sampled:
				err = fs.visit(member, value, '\n', depth+1)
			}
			return err == nil
		})
	case fs.sampling:
		if !f.listed && fs.byName[f.name] == f {
			f.listed = true
			fs.columns = append(fs.columns, f)
		}
		f.add(jsonText(value), separator)
	case f.chosen:
		f.add(jsonText(value), separator)
	case fs.watching && isText(jsonText(value)):
		return fmt.Errorf("%q also holds text, though not in the first rows; choose with `column`", f.name)
	}
	return err
}

func (fs *jsonFields) visitArray(f *jsonField, array string, depth int) (err error) {
	separator := byte('\n')
	gjson.Parse(array).ForEachRaw(func(_, item string) bool {
		// Chats write a text's links and styles as objects among its strings.
		if f.chosen && !f.leadsOn && strings.HasPrefix(item, "{") {
			if part := gjson.Get(item, "text"); part.Exists() {
				item = part.Raw
				fs.parts = f
			}
		}
		err = fs.visit(f, item, separator, depth+1)
		separator = cmp.Or(f.itemSeparator, ' ')
		return err == nil
	})
	return err
}

// jsonText gives a string's text, a number or truth value as it is written, and nothing for null.
func jsonText(value string) string {
	switch {
	case value == "null":
		return ""
	case value[0] != '"' || len(value) < 2:
		return value
	case strings.IndexByte(value, '\\') < 0:
		return value[1 : len(value)-1]
	}
	return gjson.Parse(value).Str
}
