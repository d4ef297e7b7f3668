package source

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
	"github.com/tidwall/gjson"
	"github.com/x448/float16"

	"github.com/wordloom/wordloom/internal/parquetio"
	"github.com/wordloom/wordloom/internal/raw"
)

// parquetLeaf is a column of a Parquet file, named and spelled as in JSON.
type parquetLeaf struct {
	name     string
	spell    func(out []byte, v parquet.Value) []byte
	repeated bool
	// listLevel is the repetition level of the list whose items the values are, or 0.
	listLevel int
	// bytes says that the values are taken as they are, and declaredText that they are strings.
	bytes, declaredText bool
	// json says that each value is JSON, which is how fastparquet writes a list.
	json bool
}

// parquetLeaves returns a file's columns in order.
func parquetLeaves(file *parquet.File) (leaves []parquetLeaf) {
	elements := file.Metadata().Schema // depth first, as the walk is
	var walk func(c *parquet.Column, path []string, inList bool)
	walk = func(c *parquet.Column, path []string, inList bool) {
		element := elements[0]
		elements = elements[1:]
		inList = inList || c.Repeated()
		if c.Leaf() {
			leaf := parquetLeaf{name: strings.Join(path, "."), repeated: c.MaxRepetitionLevel() > 0}
			if inList {
				leaf.listLevel = c.MaxRepetitionLevel()
			}
			leaf.chooseSpelling(c.Type(), element)
			leaves = append(leaves, leaf)
			return
		}
		for _, child := range c.Columns() {
			// A list is a group that holds a repeated group, which holds the item. Neither has a name of use.
			wrapper := c.Depth() > 0 && len(c.Columns()) == 1 && child.Repeated()
			item := c.Repeated() && len(c.Columns()) == 1 && slices.Contains([]string{"list", "bag"}, c.Name())
			if wrapper || item {
				walk(child, path, inList)
			} else {
				walk(child, append(slices.Clip(path), child.Name()), false)
			}
		}
	}
	walk(file.Root(), nil, false)
	return leaves
}

// chooseSpelling has times written as in RFC 3339, and numbers without needless zeros.
func (l *parquetLeaf) chooseSpelling(typ parquet.Type, element format.SchemaElement) {
	logical := element.LogicalType.Value
	if known := typ.LogicalType(); logical == nil && known != nil { // from an older writer's converted type
		logical = known.Value
	}
	switch logical := logical.(type) {
	case *format.DecimalType:
		l.spell = func(out []byte, v parquet.Value) []byte { return appendDecimal(out, v, int(logical.Scale)) }
	case *format.DateType:
		l.spell = func(out []byte, v parquet.Value) []byte {
			return time.Unix(int64(v.Int32())*secondsPerDay, 0).UTC().AppendFormat(out, time.RFC3339Nano)
		}
	case *format.TimestampType:
		l.spell = timeSpelling(logical.Unit, time.RFC3339Nano)
	case *format.TimeType:
		l.spell = timeSpelling(logical.Unit, "15:04:05.999999999")
	case *format.UUIDType:
		l.spell = func(out []byte, v parquet.Value) []byte {
			b := v.ByteArray()
			return fmt.Appendf(out, "%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
		}
	case *format.Float16Type:
		l.spell = func(out []byte, v parquet.Value) []byte {
			return appendFloat(out, float64(float16.Frombits(binary.LittleEndian.Uint16(v.ByteArray())).Float32()), 32)
		}
	case *format.IntType:
		l.spell = appendPlain
		if !logical.IsSigned {
			l.spell = appendUnsigned
		}
	default:
		l.spell = appendPlain
		l.bytes = element.Type.V == format.ByteArray || element.Type.V == format.FixedLenByteArray
		_, l.declaredText = logical.(*format.StringType)
		_, l.json = logical.(*format.JsonType)
	}
}

const secondsPerDay = 24 * 60 * 60

func timeSpelling(unit format.TimeUnit, layout string) func([]byte, parquet.Value) []byte {
	perSecond := cmp.Or(map[string]int64{"MILLIS": 1e3, "MICROS": 1e6}[unit.String()], 1e9)
	return func(out []byte, v parquet.Value) []byte {
		n := integer(v)
		return time.Unix(n/perSecond, n%perSecond*(1e9/perSecond)).UTC().AppendFormat(out, layout)
	}
}

func integer(v parquet.Value) int64 {
	if v.Kind() == parquet.Int32 {
		return int64(v.Int32())
	}
	return v.Int64()
}

func appendUnsigned(out []byte, v parquet.Value) []byte {
	if v.Kind() == parquet.Int32 {
		return strconv.AppendUint(out, uint64(v.Uint32()), 10)
	}
	return strconv.AppendUint(out, v.Uint64(), 10)
}

// appendPlain spells a value by its physical type.
func appendPlain(out []byte, v parquet.Value) []byte {
	switch v.Kind() {
	case parquet.Boolean:
		return strconv.AppendBool(out, v.Boolean())
	case parquet.Int32, parquet.Int64:
		return strconv.AppendInt(out, integer(v), 10)
	case parquet.Int96: // Spark's time: nanoseconds within a Julian day
		const julianDayOf1970 = 2440588
		i := v.Int96()
		return time.Unix((int64(i[2])-julianDayOf1970)*secondsPerDay, int64(i[1])<<32|int64(i[0])).UTC().AppendFormat(out, time.RFC3339Nano)
	case parquet.Float:
		return appendFloat(out, float64(v.Float()), 32)
	case parquet.Double:
		return appendFloat(out, v.Double(), 64)
	}
	return append(out, v.ByteArray()...)
}

// appendFloat takes NaN for a missing value, and writes a whole number exactly:
// pandas makes floats of a column of ids that has gaps.
func appendFloat(out []byte, x float64, bits int) []byte {
	switch {
	case math.IsNaN(x):
		return out
	case x == math.Trunc(x) && math.Abs(x) < math.MaxInt64:
		return strconv.AppendInt(out, int64(x), 10)
	}
	return strconv.AppendFloat(out, x, 'f', -1, bits)
}

// appendDecimal writes v/10^scale. As bytes, v is in big-endian two's complement.
func appendDecimal(out []byte, v parquet.Value, scale int) []byte {
	var n big.Int
	if v.Kind() == parquet.Int32 || v.Kind() == parquet.Int64 {
		n.SetInt64(integer(v))
	} else {
		b := v.ByteArray()
		n.SetBytes(b)
		if len(b) > 0 && b[0] >= 0x80 {
			n.Sub(&n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(b))))
		}
	}
	const longestScale = 1000
	if scale < 0 || scale > longestScale {
		return fmt.Appendf(out, "%se%d", &n, -scale)
	}
	if n.Sign() < 0 {
		out = append(out, '-')
	}
	digits := n.Abs(&n).String()
	digits = strings.Repeat("0", max(0, scale+1-len(digits))) + digits
	point := len(digits) - scale
	out = append(out, digits[:point]...)
	if fraction := strings.TrimRight(digits[point:], "0"); fraction != "" {
		out = append(append(out, '.'), fraction...)
	}
	return out
}

// appendJSONValues writes the strings and numbers within JSON, without its keys.
func appendJSONValues(out []byte, json string, separator byte) []byte {
	start := len(out)
	var walk func(value gjson.Result, depth int)
	walk = func(value gjson.Result, depth int) {
		switch {
		case value.Type == gjson.JSON && depth < deepestField:
			value.ForEach(func(_, item gjson.Result) bool {
				walk(item, depth+1)
				return true
			})
		case value.Type == gjson.Null:
		case len(out) == start:
			out = append(out, jsonText(value.Raw)...)
		default:
			out = append(append(out, separator), jsonText(value.Raw)...)
		}
	}
	walk(gjson.Parse(json), 0)
	return out
}

// parquetColumn reads one column of one row group.
type parquetColumn struct {
	*parquetLeaf
	chunk  parquet.ColumnChunk
	reader parquet.ValueReader
	buffer [256]parquet.Value
	unread []parquet.Value
	text   []byte

	itemSeparator byte
}

// next returns the next row's value, which is valid until the next call. Values
// from different lists or records have line ends between them.
func (c *parquetColumn) next() (string, error) {
	c.text = c.text[:0]
	err := parquetio.Recovering(c.readRow)
	return raw.String(c.text), err
}

func (c *parquetColumn) readRow() error {
	if c.reader == nil {
		c.reader = parquet.NewColumnChunkValueReader(c.chunk)
	}
	for first := true; first || c.repeated; first = false {
		if len(c.unread) == 0 {
			n, err := c.reader.ReadValues(c.buffer[:])
			if n == 0 && errors.Is(err, io.EOF) && !first {
				return nil
			}
			if n == 0 {
				return cmp.Or(err, io.ErrNoProgress)
			}
			c.unread = c.buffer[:n]
		}
		v := c.unread[0]
		if !first && v.RepetitionLevel() == 0 { // it starts the next row
			return nil
		}
		c.unread = c.unread[1:]
		switch {
		case v.IsNull():
			continue
		case len(c.text) == 0:
		case v.RepetitionLevel() == c.listLevel:
			c.text = append(c.text, c.itemSeparator)
		default:
			c.text = append(c.text, '\n')
		}
		if c.json {
			c.text = appendJSONValues(c.text, raw.String(v.ByteArray()), c.itemSeparator)
		} else {
			c.text = c.spell(c.text, v)
		}
	}
	return nil
}
