// Prints how many random 16x16 soups a second lifelib runs on one thread.
// Its arguments are the number of soups, the stride and the repeats, which peers.py explains.
// As in apgsearch, a soup is over when its population repeats; no lifespan is found.
#include "lifelib/upattern.h"

#include <chrono>
#include <iostream>
#include <random>
#include <string>

// The benchmark defines IS_LIFE. Only these small tiles serve non-totalistic rules.
#if !IS_LIFE
using Plane = apg::upattern<apg::UTile<1, 1>, 16>;
#elif defined(__AVX512F__)
using Plane = apg::upattern<apg::VTile44, 28, 44>;
#else
using Plane = apg::upattern<apg::VTile28, 28, 28>;
#endif

constexpr int MAX_GENERATIONS = 24000;

static void run_soup(std::mt19937_64& random, int stride, int enough_repeats) {
    Plane plane;
    plane.extremal_mask = 15;  // Escaping gliders may be dropped on all four sides.
    for (int x : {0, 8}) {
        for (int y : {0, 8}) plane.emplace_uint64(0, x, y, random());
    }
    int last = -1, repeats = 0;
    for (int look = 0; look < MAX_GENERATIONS / stride && repeats < enough_repeats; ++look) {
        plane.advance(0, 0, stride);
        if (plane.modified.empty()) return;
        const int population = plane.totalPopulation();
        repeats = population == last ? repeats + 1 : 0;
        last = population;
    }
}

int main(int, char** arguments) {
    const int soups = std::stoi(arguments[1]);
    const int stride = std::stoi(arguments[2]);
    const int repeats = std::stoi(arguments[3]);
    std::mt19937_64 random(1);
    run_soup(random, stride, repeats);  // lifelib may build its tables in the first one.
    const auto start = std::chrono::steady_clock::now();
    for (int soup = 0; soup < soups; ++soup) run_soup(random, stride, repeats);
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    std::cout << soups / time.count() << '\n';
}
