package source

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/wordloom/wordloom/internal/raw"
)

// jsonTable reads JSON objects as rows, and their fields as columns.
type jsonTable struct {
	*Table
	stream *jsonStream
	fields *jsonFields
	ahead  []jsonRow // read for the sample
	ended  bool      // the sample is the whole file
}

type jsonRow struct {
	object string
	at     Place
}

func openJSON(r io.Reader, partitions []partition, opts Options) (*Table, error) {
	t := &jsonTable{stream: &jsonStream{r: r, line: 1}, fields: newJSONFields()}
	document, err := t.stream.peekOnlyObject()
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if isByColumns(document) {
		return nil, errors.New(`the JSON holds an object for each column, as pandas writes by default; write it with orient="records"`)
	}
	rows, underKey := findRows(document, opts)
	if underKey {
		t.stream.enterArray(rows.offset, rows.depth)
	}
	if err := t.readSample(); err != nil {
		return nil, err
	}
	t.Table = t.fields.table()
	if len(t.Names) == 0 {
		return nil, errors.New("the JSON has no fields")
	}
	if underKey {
		t.Notes = append(t.Notes, fmt.Sprintf("reading only the rows under %q in", rows.key))
	}
	for _, name := range opts.namedColumns() {
		if !slices.ContainsFunc(partitions, func(p partition) bool { return sameName(p.key, name) }) {
			t.expect(name, rows.key)
		}
	}
	t.fields.watching = len(opts.Columns) == 0 && !t.ended
	t.Rows = t.rows
	return t.Table, nil
}

// namedColumns returns every column that the user has named.
func (o Options) namedColumns() []string {
	names := append(slices.Clone(o.Columns), o.ID, o.Label)
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

func (t *jsonTable) readSample() error {
	for size := 0; len(t.ahead) < sampleRows && size < longestRow/8; {
		object, at, err := t.stream.next()
		if errors.Is(err, io.EOF) {
			t.ended = true
			return nil
		}
		if err != nil {
			return err
		}
		t.ahead = append(t.ahead, jsonRow{strings.Clone(object), at})
		t.fields.addSample(object)
		size += len(object)
	}
	return nil
}

// expect gives a name a column, if the name starts with the key of the rows or
// its field may still come.
func (t *jsonTable) expect(name, rowsKey string) {
	if t.has(name) || isDigits(name) {
		return
	}
	short, _ := cutKey(name, rowsKey)
	if column, err := t.Column(short); err == nil {
		t.fields.columns = append(t.fields.columns, t.fields.columns[column])
	} else if f := t.fields.byName[short]; f != nil { // it has held only objects or empty arrays
		t.fields.columns = append(t.fields.columns, f)
	} else if !t.ended || len(t.fields.byName) >= mostFields {
		t.fields.columns = append(t.fields.columns, &jsonField{name: short})
	} else {
		return
	}
	t.Names = append(t.Names, name)
}

// has reports whether a column has the name, in any case.
func (t *Table) has(name string) bool {
	return slices.ContainsFunc(t.Names, func(column string) bool { return sameName(column, name) })
}

func isDigits(s string) bool { return strings.Trim(s, "0123456789") == "" }

func (t *jsonTable) nextRow() (object string, at Place, err error) {
	if len(t.ahead) == 0 {
		return t.stream.next()
	}
	row := t.ahead[0]
	t.ahead = t.ahead[1:]
	return row.object, row.at, nil
}

func (t *jsonTable) rows(columns []int, visit func(Place, []string) error) error {
	for _, column := range columns {
		t.fields.choose(column, t.itemSeparator(column))
	}
	values := make([]string, len(columns))
	for {
		object, at, err := t.nextRow()
		if errors.Is(err, io.EOF) {
			return t.finish()
		}
		if err != nil {
			return err
		}
		if err := t.fields.gather(object); err != nil {
			return fmt.Errorf("%s: %w", at, err)
		}
		for i, f := range t.fields.chosen {
			values[i] = raw.String(f.text)
		}
		if err := visit(at, values); err != nil {
			return err
		}
	}
}

// finish tells what only the last row can settle.
func (t *jsonTable) finish() error {
	if f := t.fields.parts; f != nil {
		t.Notes = append(t.Notes, fmt.Sprintf(`reading only the "text" of the objects within %q in`, f.name))
	}
	for _, f := range t.fields.chosen {
		if !f.seen {
			t.fields.columns = slices.DeleteFunc(t.fields.columns, func(f *jsonField) bool { return !f.seen })
			return fmt.Errorf("no row has a field %q; the columns are %s", f.name, t.fields.table().list())
		}
	}
	return nil
}

// isByColumns reports whether all of an object's values are objects of plain
// values under row numbers, as in {"text":{"0":"a","1":"b"}}.
func isByColumns(document string) (byColumns bool) {
	gjson.Parse(document).ForEach(func(_, column gjson.Result) bool {
		byColumns = false
		column.ForEach(func(key, value gjson.Result) bool {
			byColumns = key.Str != "" && isDigits(key.Str) && !value.IsObject()
			return false // the first row tells
		})
		return byColumns
	})
	return byColumns
}

// objectArray is an array of objects within a file's only object.
type objectArray struct {
	key    string // as a field is named
	offset int
	depth  int // the objects around it
}

// findRows returns the one array in a file's only object that holds all that is
// to be read: the named columns, or else all text. Otherwise the object is the row.
func findRows(document string, opts Options) (rows objectArray, found bool) {
	arrays := objectArrays(gjson.Parse(document), "", 1)
	if len(arrays) == 0 {
		return objectArray{}, false
	}
	fields := newJSONFields()
	fields.addSample(document)
	whole := fields.table()
	wanted := opts.namedColumns()
	for i, name := range whole.Names {
		if len(opts.Columns) == 0 && whole.holdsText(i) {
			wanted = append(wanted, name)
		}
	}
	arrays = slices.DeleteFunc(arrays, func(a objectArray) bool {
		return slices.ContainsFunc(wanted, func(name string) bool {
			if _, within := cutKey(name, a.key); within {
				return false
			}
			// A name that the object itself has means that field, unless it is only the rows' id.
			return !whole.has(a.key+"."+name) || whole.has(name) && name != opts.ID
		})
	})
	if len(arrays) != 1 || len(wanted) == 0 {
		return objectArray{}, false
	}
	return arrays[0], true
}

func objectArrays(object gjson.Result, prefix string, depth int) (arrays []objectArray) {
	const deepest, most = 4, 100
	object.ForEach(func(key, value gjson.Result) bool {
		switch {
		case value.IsArray() && strings.HasPrefix(strings.TrimSpace(value.Raw[1:]), "{"):
			arrays = append(arrays, objectArray{strings.Clone(prefix + key.Str), value.Index, depth})
		case value.IsObject() && depth < deepest:
			arrays = append(arrays, objectArrays(value, prefix+key.Str+".", depth+1)...)
		}
		return len(arrays) < most
	})
	return arrays
}
