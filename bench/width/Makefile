# One program for each pair of types, such as build/bench/width/float-long/run, with five builds of the loops.
out := build/bench/width
programs := $(foreach real,float double,$(foreach index,int long,$(out)/$(real)-$(index)/run))
loops := bench/width/loops.c bench/width/loops.h
tool := build/splift build/splift-analyser
types = -DREAL=$(firstword $(subst -, ,$*)) -DINDEX=$(lastword $(subst -, ,$*))
# A short loop that straddles two cache lines can take twice as long, whichever build it is in.
compile = -falign-functions=64 -falign-loops=32 $(types) -DLOOPS=$(basename $(@F))_loops -c $< -o $@
native := -O3 -march=native -ffp-contract=off

all: $(programs)
.SECONDARY:

$(out)/%/plain.o: $(loops)
	mkdir -p $(@D)
	cc -O2 $(compile)
$(out)/%/native.o: $(loops) | $(out)/%/plain.o
	cc $(native) $(compile)
$(out)/%/omp.o: $(loops) | $(out)/%/plain.o
	cc $(native) -fopenmp $(compile)
$(out)/%/cc.o: $(loops) $(tool) | $(out)/%/plain.o
	build/splift cc -O2 $(compile)
$(out)/%/rewritten.c: $(loops) $(tool) | $(out)/%/plain.o
	build/splift rewrite -o $@ $< -- $(types) -DLOOPS=rewrite_loops >$@.log 2>&1
$(out)/%/rewrite.o: $(out)/%/rewritten.c
	cc -O2 -Ibench/width -Iruntime $(compile)
$(out)/%/run: bench/width/main.c bench/width/inputs.c bench/width/inputs.h \
		$(foreach build,plain native omp cc rewrite,$(out)/%/$(build).o) build/runtime/libsplift.a
	cc -O2 -fopenmp -Wall -Wextra -Werror $(types) $(filter-out %.h,$^) \
		$$(pkg-config --cflags --libs glib-2.0) -lm -o $@
