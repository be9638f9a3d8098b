// Throws one body in the engine that is named, and prints its path. `run` has the same settings.
const [STEPS, H, GRAVITY, VX, VY, DAMPING] = [90, 1 / 32, -8, 6, 11, 0.75];

async function flyInRapier() {
    const { default: rapier } = await import("@dimforge/rapier3d-compat");
    await rapier.init();
    const world = new rapier.World({ x: 0, y: GRAVITY, z: 0 });
    world.timestep = H;
    const body = world.createRigidBody(rapier.RigidBodyDesc.dynamic().setLinvel(VX, VY, 0).setLinearDamping(DAMPING));
    world.createCollider(rapier.ColliderDesc.ball(1), body);
    for (let step = 0; step <= STEPS; step++) {
        console.log([step * H, body.translation().x, body.translation().y, body.linvel().x, body.linvel().y].join());
        world.step();
    }
}

async function flyInJolt() {
    const jolt = await (await import("jolt-physics")).default();
    const settings = new jolt.JoltSettings();
    const layers = new jolt.BroadPhaseLayerInterfaceTable(1, 1);
    layers.MapObjectToBroadPhaseLayer(0, new jolt.BroadPhaseLayer(0));
    const pairs = new jolt.ObjectLayerPairFilterTable(1);
    settings.mObjectLayerPairFilter = pairs;
    settings.mBroadPhaseLayerInterface = layers;
    settings.mObjectVsBroadPhaseLayerFilter = new jolt.ObjectVsBroadPhaseLayerFilterTable(layers, 1, pairs, 1);
    const world = new jolt.JoltInterface(settings);
    world.GetPhysicsSystem().SetGravity(new jolt.Vec3(0, GRAVITY, 0));
    const place = [new jolt.RVec3(0, 0, 0), new jolt.Quat(0, 0, 0, 1)];
    const ball = new jolt.BodyCreationSettings(new jolt.SphereShape(1), ...place, jolt.EMotionType_Dynamic, 0);
    ball.mLinearVelocity = new jolt.Vec3(VX, VY, 0);
    ball.mLinearDamping = DAMPING;
    const bodies = world.GetPhysicsSystem().GetBodyInterface();
    const body = bodies.CreateBody(ball);
    bodies.AddBody(body.GetID(), jolt.EActivation_Activate);
    for (let step = 0; step <= STEPS; step++) {
        const [at, velocity] = [body.GetPosition(), body.GetLinearVelocity()];
        console.log([step * H, at.GetX(), at.GetY(), velocity.GetX(), velocity.GetY()].join());
        world.Step(H, 1);
    }
}

console.log("t,x,y,vx,vy");
await { rapier: flyInRapier, jolt: flyInJolt }[process.argv[2]]();
