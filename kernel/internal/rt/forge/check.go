package forge

import (
	"fmt"
	"reflect"
	"runtime"
	"runtime/debug"
	"sync"
	"unsafe"
)

// latestKnownGo is the latest release with which the tests have passed.
const latestKnownGo = "go1.27.3"

// Check reports whether this binary's run-time is one that the package knows.
// Call it first: nothing else in the package may be used unless it succeeds.
func Check() error { return checked() }

var checked = sync.OnceValue(func() error {
	if !supported {
		return fmt.Errorf("cells run on amd64 and arm64 processors, and this binary is for %s", runtime.GOARCH)
	}
	return verify(assumptions)
})

// An assumption is one thing that the package takes for granted about Go's run-time.
type assumption struct {
	subject string
	holds   func() bool
}

// Each of the assumptions may rely on those before it.
var assumptions = []assumption{
	{"type descriptors", headersMatch},
	{"method tables", measureBodies},
	{"the descriptors of structs, interfaces, pointers and functions", bodiesMatch},
	{"interface values", interfacesMatch},
	{"slices, strings and reflect.Value", valuesMatch},
	{"maps", mapsWork},
	{"func values", stubsWork},
	{"arguments and results", callsWork},
	{"stacks", stackIsFound},
}

func verify(assumptions []assumption) error {
	for _, a := range assumptions {
		if !survives(a.holds) {
			return fmt.Errorf("cells cannot run in a binary built by %s, which has changed the layout of %s.\n"+
				"Build evalnb with a release that it knows, which the go command fetches by itself:\n\n"+
				"\tGOTOOLCHAIN=%s go build\n\n"+
				"The same setting works before go run and go install",
				runtime.Version(), a.subject, latestKnownGo)
		}
	}
	return nil
}

// survives counts it as false if the test follows a pointer that is none.
func survives(test func() bool) (passed bool) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() { _ = recover() }()
	return test()
}

// One compiled type of each kind that has a descriptor of its own, to compare with.
type (
	sampleInt     int
	sampleSlice   []int
	sampleFunc    func(int)
	sampleChan    chan int
	sampleArray   [2]int
	sampleStruct  struct{ Field *int }
	sampleMap     map[int]int
	sampleMethods interface{ Sample() }
)

func (sampleInt) Sample()    {}
func (sampleSlice) Sample()  {}
func (sampleFunc) Sample()   {}
func (sampleChan) Sample()   {}
func (sampleArray) Sample()  {}
func (sampleStruct) Sample() {}
func (sampleMap) Sample()    {}

var samples = []struct {
	reflect.Type
	direct, pointers bool
}{
	{reflect.TypeFor[sampleInt](), false, false},
	{reflect.TypeFor[*sampleInt](), true, true},
	{reflect.TypeFor[sampleSlice](), false, true},
	{reflect.TypeFor[sampleFunc](), true, true},
	{reflect.TypeFor[sampleChan](), true, true},
	{reflect.TypeFor[sampleArray](), false, false},
	{reflect.TypeFor[sampleStruct](), true, true},
	{reflect.TypeFor[sampleMap](), true, true},
	{reflect.TypeFor[sampleMethods](), false, true},
}

func headersMatch() bool {
	for _, sample := range samples {
		h := headerOf(sample.Type)
		basics := h.size == sample.Size() && int(h.align) == sample.Align() && reflect.Kind(h.kind) == sample.Kind()
		contents := (h.equal != nil) == sample.Comparable() && HasPointers(sample.Type) == sample.pointers
		named := h.flags&flagNamed != 0
		flags := h.flags&flagMethods != 0 && named == (sample.Name() != "") && IsDirect(sample.Type) == sample.direct
		if !basics || !contents || !flags {
			return false
		}
	}
	return true
}

// measureBodies fills bodySizes by looking for each sample's method table. All
// the tables name this package, as does that of an int, which has no body.
func measureBodies() bool {
	const largestBody = 32 * word
	thisPackage := headerOf(reflect.TypeFor[sampleInt]()).methodTable().pkgPath
	for _, sample := range samples {
		methods := uint16(1)
		if sample.Kind() == reflect.Interface {
			methods = 0 // An interface lists its methods in its body.
		}
		isTable := func(table *methodTable) bool {
			return table.pkgPath == thisPackage && table.count == methods && table.exported == methods
		}
		h := headerOf(sample.Type)
		for !isTable(h.methodTable()) {
			bodySizes[sample.Kind()] += word
			if bodySizes[sample.Kind()] > largestBody {
				return false
			}
		}
	}
	return bodySizes[reflect.Int] == 0
}

// bodiesMatch checks the bodies that the package reads and writes. Any other it only copies.
func bodiesMatch() bool {
	sizes := descriptorSize(reflect.Struct) == unsafe.Sizeof(structDescriptor{}) &&
		descriptorSize(reflect.Interface) == unsafe.Sizeof(interfaceDescriptor{}) &&
		descriptorSize(reflect.Pointer) == unsafe.Sizeof(pointerDescriptor{})
	if !sizes {
		return false
	}
	fields := (*structDescriptor)(Descriptor(reflect.TypeFor[sampleStruct]())).fields
	methods := (*interfaceDescriptor)(Descriptor(reflect.TypeFor[sampleMethods]())).methods
	elem := (*pointerDescriptor)(Descriptor(reflect.TypeFor[*sampleInt]())).elem
	parameter := parameters(headerOf(reflect.TypeFor[sampleFunc]()))[0]
	return len(fields) == 1 && fields[0].typ == headerOf(reflect.TypeFor[*int]()) &&
		len(methods) == 1 &&
		elem == headerOf(reflect.TypeFor[sampleInt]()) &&
		parameter == uintptr(Descriptor(reflect.TypeFor[int]()))
}

func interfacesMatch() bool {
	var boxed sampleMethods = sampleInt(7)
	words := (*Interface)(unsafe.Pointer(&boxed))
	table := (*Table)(words.Type)
	return *(*int)(words.Data) == 7 &&
		table.Interface == Descriptor(reflect.TypeFor[sampleMethods]()) &&
		table.Concrete == Descriptor(reflect.TypeOf(boxed))
}

func valuesMatch() bool {
	numbers, text := make([]int, 2, 3), "three"
	ours, theirs := At(reflect.TypeFor[int](), unsafe.Pointer(&numbers[0])), reflect.ValueOf(&numbers[0]).Elem()
	return *(*Slice)(unsafe.Pointer(&numbers)) == Slice{unsafe.Pointer(&numbers[0]), 2, 3} &&
		*(*String)(unsafe.Pointer(&text)) == String{unsafe.Pointer(unsafe.StringData(text)), len(text)} &&
		*(*value)(unsafe.Pointer(&ours)) == *(*value)(unsafe.Pointer(&theirs))
}

// mapsWork tries each of the run-time's ways into a map.
func mapsWork() bool {
	return mapWorks("key") && mapWorks(int64(5)) && mapWorks(int32(5)) && mapWorks([2]string{"a", "key"})
}

func mapWorks[K comparable](key K) bool {
	m := map[K]float64{}
	access := MapOf(reflect.TypeOf(m))
	address := reflect.ValueOf(m).UnsafePointer()
	if access.Find(address, unsafe.Pointer(&key)) != nil {
		return false
	}
	*(*float64)(access.Insert(address, unsafe.Pointer(&key))) = 1.5
	stored := m[key] == 1.5 && *(*float64)(access.Find(address, unsafe.Pointer(&key))) == 1.5 && MapLength(address) == 1
	var it Iterator
	visited := access.Next(address, &it) && *(*K)(it.Key) == key && *(*float64)(it.Element) == 1.5
	ended := !access.Next(address, &it)
	access.Delete(address, unsafe.Pointer(&key))
	return stored && visited && ended && len(m) == 0
}

// callsWork fills all the registers that a Caller uses.
func callsWork() bool {
	type arguments struct {
		flag    bool
		a       float64
		text    string
		b, c    float64
		letter  rune
		d       float64
		list    []int
		problem error
	}
	sent := arguments{true, 1, "two", 3, 4, '5', 6, []int{7}, fmt.Errorf("eight")}
	function := func(got arguments) (float64, error) {
		if !reflect.DeepEqual(got, sent) {
			return 0, nil
		}
		return 1.5, got.problem
	}
	var number float64
	var problem error
	values := []unsafe.Pointer{unsafe.Pointer(&sent), unsafe.Pointer(&number), unsafe.Pointer(&problem)}
	NewCaller(reflect.TypeOf(function), []int{0}, []int{1, 2})(*(*unsafe.Pointer)(unsafe.Pointer(&function)), values)
	return number == 1.5 && problem != nil && problem.Error() == "eight"
}

func stackIsFound() bool {
	const largestStack = 1 << 30
	used := StackInUse()
	return used > 0 && used < largestStack
}
