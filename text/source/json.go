package source

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/wordloom/wordloom/internal/raw"
)

// nextObject returns a file's next object, which is valid until the next call.
type nextObject func() (object string, at Place, err error)

// jsonLines reads an object a line.
func jsonLines(r io.Reader) nextObject {
	lines := bufio.NewScanner(r)
	lines.Buffer(make([]byte, headSize), longestRow)
	at := Place{Unit: "line"}
	return func() (string, Place, error) {
		for at.Number++; lines.Scan(); at.Number++ {
			line := raw.String(bytes.TrimSpace(lines.Bytes()))
			if line == "" {
				continue
			}
			if line[0] != '{' || !gjson.Valid(line) {
				return "", at, cmp.Or(lines.Err(), fmt.Errorf("%s is not a whole JSON object; correct or remove it, or give --format text", at))
			}
			return line, at, nil
		}
		if errors.Is(lines.Err(), bufio.ErrTooLong) {
			return "", at, fmt.Errorf("%s is longer than the limit of %d bytes; split its text over several rows", at, longestRow)
		}
		return "", at, cmp.Or(lines.Err(), io.EOF)
	}
}

// jsonValues reads the objects of an array, or objects that span lines.
func jsonValues(r io.Reader, array bool) nextObject {
	decoder, at := json.NewDecoder(r), Place{Unit: "row"}
	if array {
		_, _ = decoder.Token() // it was just seen
	}
	var object json.RawMessage
	return func() (string, Place, error) {
		at.Number++
		if array && !decoder.More() {
			if _, err := decoder.Token(); err != nil {
				return "", at, fmt.Errorf("%s: the JSON array does not end (%s); copy the file again", at, err.Error())
			}
			array = false
		}
		err := decoder.Decode(&object)
		switch {
		case errors.Is(err, io.EOF) && array:
			err = fmt.Errorf("%s: the JSON array does not end; copy the file again", at)
		case errors.Is(err, io.EOF):
		case err != nil:
			err = fmt.Errorf("%s: %w; correct the JSON", at, err)
		case object[0] != '{':
			err = fmt.Errorf("%s is not a JSON object; give one object for each row", at)
		}
		return raw.String(object), at, err
	}
}

func openJSON(r io.Reader, head []byte, _ Options) (*Table, error) {
	head = bytes.TrimSpace(head)
	next := jsonLines(r)
	if first, _, several := bytes.Cut(head, []byte{'\n'}); bytes.HasPrefix(head, []byte{'['}) ||
		several && !bytes.HasSuffix(bytes.TrimSpace(first), []byte{'}'}) || !several && bytes.Contains(head, []byte("}\r")) {
		next = jsonValues(r, head[0] == '[')
	}
	type row struct {
		object string
		at     Place
	}
	var (
		t     = &Table{}
		paths []string
		ahead []row
	)
	for size := 0; len(ahead) < sampleRows && size < longestRow/8; {
		object, at, err := next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, err
		}
		ahead, size = append(ahead, row{strings.Clone(object), at}), size+len(object)
		paths = t.addFields(paths, gjson.Parse(ahead[len(ahead)-1].object), "", "")
	}
	if len(paths) == 0 {
		return nil, errors.New("the JSON has no fields")
	}
	for _, r := range ahead {
		values := make([]string, len(paths))
		for i, path := range paths {
			values[i] = jsonText(gjson.Get(r.object, path))
		}
		t.sample = append(t.sample, values)
	}
	t.Rows = func(columns []int, visit func(Place, []string) error) (err error) {
		values := make([]string, len(columns))
		for n := 0; err == nil; n++ {
			var r row
			if n < len(ahead) {
				r = ahead[n]
			} else if r.object, r.at, err = next(); errors.Is(err, io.EOF) {
				return nil
			} else if err != nil {
				return err
			}
			for i, column := range columns {
				values[i] = jsonText(gjson.Get(r.object, paths[column]))
			}
			err = visit(r.at, values)
		}
		return err
	}
	return t, nil
}

// addFields adds a column for each field not yet seen. A nested one is named "outer.inner".
func (t *Table) addFields(paths []string, object gjson.Result, name, path string) []string {
	const most, deepest = 1000, 8
	object.ForEach(func(key, value gjson.Result) bool {
		name, path := name+key.Str, path+gjson.Escape(key.Str)
		if value.IsObject() && strings.Count(name, ".") < deepest {
			paths = t.addFields(paths, value, name+".", path+".")
		} else if !slices.Contains(paths, path) {
			t.Names, paths = append(t.Names, name), append(paths, path)
		}
		return len(paths) < most
	})
	return paths
}

// jsonText gives a number as it is written, and a list as its items with spaces
// between. An object gives nothing, since its field names are no text.
func jsonText(value gjson.Result) string {
	switch {
	case value.Type == gjson.String:
		return value.Str
	case value.IsArray():
		var items []string
		for _, item := range value.Array() {
			if !item.IsArray() {
				items = append(items, jsonText(item))
			}
		}
		return strings.Join(items, " ")
	case value.Type == gjson.Null || value.IsObject():
		return ""
	}
	return value.Raw
}
