// Writes out shaders for glslang to check: a seeded sample of variants, for each kind of field code. There are too many
// variants to write them all.

#include <support/Parts.h>
#include <support/Vocabulary.h>

#include <osgSDF/src/render/data/GridTape.h>
#include <osgSDF/src/render/passes/Passes.h>
#include <osgSDF/src/shapes/Registry.h>

#include <fstream>
#include <iostream>

namespace {

using namespace osgSDF;

/** As render/passes could choose them. */
Variant randomVariant(test::Random& random, bool drawsLayers)
{
    Variant variant;
    for (Key* flag :
         {&variant.hasFixedFunction, &variant.hostShades, &variant.hasMultisampledDepth, &variant.hasStorageBuffers,
          &variant.isInstanced, &variant.isEndless, &variant.mayStartInside, &variant.readsStretched, &variant.isMixed,
          &variant.hasCones, &variant.hasHeightMap, &variant.hasVolume, &variant.isPerSample, &variant.hasSmallBuffers,
          &variant.packsImages, &variant.packsTextures})
        *flag = random.chance(0.5);
    variant.shadowUnits = variant.hasFixedFunction ? 2 * random.below(4) : 0;
    variant.hasMaterials = random.chance(0.7);
    variant.hasPatterns = variant.hasMaterials && random.chance(0.5);
    variant.textures = variant.hasMaterials ? random.below(3) : 0;
    variant.reflects = variant.hasMaterials && random.chance(0.6);
    variant.hasEnvironment = variant.reflects && random.chance(0.5);
    variant.hasPhysical = variant.hasMaterials && random.chance(0.5);
    variant.hasGlass = variant.hasPhysical && random.chance(0.5);
    variant.receives = random.chance(0.3);
    variant.drawsCaps = !variant.isMixed && !variant.isInstanced && random.chance(0.3);
    variant.isSensor = random.chance(0.3);
    variant.firstTexture = variant.hasFixedFunction && random.chance(0.3) ? 1 + random.below(4) : 0;
    variant.secondTexture = variant.firstTexture != 0 ? random.below(5) : 0;
    variant.firstLayer = random.below(2);
    variant.layers = drawsLayers || random.chance(0.5) ? 1u << random.below(3) : 0;
    variant.media = variant.layers > 0 && variant.hasMaterials ? random.below(3) : 0;
    variant.hasWalls = variant.layers > 0 && (variant.media == 0 || random.chance(0.5));
    variant.shadows = random.below(3);
    variant.effects = random.below(2);
    variant.bounces = (variant.reflects || variant.hasPhysical) && random.chance(0.7);
    return variant;
}

std::vector<ProgramKey> keysFor(const std::shared_ptr<const FieldCode>& code, test::Random& random)
{
    using namespace passes;
    const Generality generality = code == generalCode(Generality::Full) ? Generality::Full : Generality::Usual;
    const bool isGeneral = code == generalCode(generality);
    std::vector<ProgramKey> keys;
    for (const Pass* pass : isGeneral ? general : all)
    {
        const bool readsField = pass->does(Pass::readsField);
        if ((!isGeneral && readsField != (code != nullptr)) ||
            (pass == &cones && code->defines.find("HAS_GRID 1") != std::string::npos))
            continue;
        for (int i = 0; i < (code ? 2 : 8); ++i)
        {
            Variant variant = randomVariant(random, pass->does(Pass::drawsLayers) || pass == &reflectedLayers ||
                                                        pass == &scene::nodeLayers);
            variant.packsImages &= !isGeneral;
            variant.hasPhysical |= pass == &scene::resolve;
            variant.hasHeightMap &= isGeneral || (code && code->tape.find("Terrain") != std::string::npos);
            variant.hasCones &= !variant.hasHeightMap;
            variant.isPerSample |= pass->fragmentShader == "samples.frag";
            keys.push_back({readsField ? code : nullptr, pass->fragmentShader,
                            isGeneral ? pass->generalKeysOf(variant, generality) : pass->keysOf(variant),
                            "out vec4 color; void osgSDF_shade(osgSDF_Hit hit) { color = osgSDF_litColor(hit); }"});
        }
    }
    return keys;
}

}

int main(int argc, char** argv)
{
    if (argc != 2 || std::string(argv[1]) == "--help")
    {
        std::cout << "Usage: sdfshaders FOLDER\n\nWrites a sample of the shader variants.\n";
        return argc == 2 ? 0 : 2;
    }
    test::Random random(1);
    const Tape small = makeField(*test::car()).tape;
    const Tape large = makeField(*(test::car() | test::randomTree(random, 60))).tape;
    std::vector<std::shared_ptr<const FieldCode>> codes{unrolledCode(small).code,
                                                        unrolledCode(large).code,
                                                        interpreterCode(small, nullptr).code,
                                                        interpreterCode(large, nullptr).code,
                                                        generalCode(Generality::Usual),
                                                        generalCode(Generality::Full),
                                                        nullptr};
    const osg::ref_ptr<Union> everyKind = new Union;
    for (const ShapeType* type : test::referenceTypes())
        everyKind->addChild(test::randomShape(*type, random));
    for (const test::Part& part : test::parts())
        everyKind->addChild(test::parse(part.text));
    const Tape allKinds = makeField(*everyKind).tape;
    codes.insert(codes.end(), {unrolledCode(allKinds).code, interpreterCode(allKinds, nullptr).code});
    for (const char* text : {"Terrain {}", "SphereSector {}", "Glsl { Distance \"length(p) - 1.0\" }",
                             "Union { Box {} Mirror { Sphere { Extinction 1 } } }"})
        codes.push_back(unrolledCode(makeField(*test::parse(text)).renderTape()).code);

    const test::ShapePtr morph = test::parse("Morph { Sphere { } Twist { } }");
    morph->asOperator()->getChild(1)->asOperator()->addChild(test::randomTree(random, 40));
    codes.push_back(interpreterCode(GridTape(makeField(*morph)).tape(), nullptr).code);

    int count = 0;
    for (const auto& code : codes)
    {
        for (const ProgramKey& key : keysFor(code, random))
        {
            const ShaderSources sources = shaderSources(key);
            const std::string name = std::string(argv[1]) + "/" + std::to_string(count++);
            std::ofstream(name + ".vert") << sources.vertex;
            // A mesh's own shader is linked to the one that cuts it.
            const bool needsHost = sources.fragment.find("osgSDF_hostMain") != std::string::npos;
            std::ofstream(name + ".frag") << sources.fragment << (needsHost ? "void osgSDF_hostMain() {}\n" : "");
        }
    }
}
